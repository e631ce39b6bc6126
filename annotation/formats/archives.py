"""Walking folders and archives. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from annotation.formats import limits
from annotation.formats.files import InputFile
from modeling.errors import InputError

DAMAGE = (
    NotImplementedError,
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zlib.error,
    EOFError,
)
_COMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip, b"BZh91AY": bz2, b"\xfd7zXZ\0": lzma}
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_OFFICE = {"xl/workbook.xml", "xl/workbook.bin", "content.xml", "word/document.xml"}
_ESCAPING = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_CLUTTER = re.compile(r"(^|/)(\.[^/]|__MACOSX/|~\$)")


@dataclass(frozen=True)
class Source:
    """A file or folder that the user gave."""

    name: str
    size: int
    open: Callable[[], IO[Any]]  # of bytes
    picked: bool = True  # by itself, not as one of a folder's
    folder: Path | None = None  # listed as it is read, since it may hold millions of files


def sources_at(paths: Sequence[Path | str]) -> list[Source]:
    """A file's name begins with its folder's, since Ubuntu dialogues are told apart by it."""
    sources = []
    for given in paths:
        path = Path(os.path.abspath(given))  # noqa: PTH100  resolve() would rename a link
        if not str(given) or not path.exists():
            raise InputError(f"There is no file or folder {given}.")
        if path.is_dir():
            size = sum(file.size for file in _files_in(str(path), ""))
            sources.append(Source(_printable(path.name), size, io.BytesIO, folder=path))
        else:
            name = _printable(path.relative_to(path.parent.parent).as_posix())
            sources.append(Source(name, path.stat().st_size, partial(path.open, "rb")))
    return sources


def _files_in(folder: str, name: str) -> Iterator[Source]:
    """In the order of their names. Links to folders are not followed, as they can form a ring."""
    for own in sorted(os.listdir(folder)):  # noqa: PTH208  paths cost more than the files' reading
        path, inner = f"{folder}/{own}", f"{name}/{_printable(own)}"
        if _CLUTTER.search(f"{own}/"):
            continue
        if os.path.isfile(path):  # noqa: PTH113
            yield Source(inner, os.path.getsize(path), partial(open, path, "rb"), False)  # noqa: PTH202
        elif stat.S_ISDIR(os.lstat(path).st_mode):
            yield from _files_in(path, inner)


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def walk(sources: Sequence[Source]) -> Iterator[InputFile]:
    """Every file in the sources. Each can be read until the next is asked for."""
    total, done = sum(source.size for source in sources) or 1, 0
    for given in sources:
        for source in _files_in(str(given.folder), given.name) if given.folder else [given]:
            try:
                with source.open() as stream:
                    file = InputFile(source.name, stream, partial(lambda at, n: (at + n) / total, done))
                    file.picked = source.picked
                    yield from _unpack(file, _Allowance(source.size), depth=0)
            except DAMAGE as error:
                raise InputError(f"{source.name} is damaged or cut short ({error}).") from None
            except OSError as error:  # bz2 has no error of its own
                raise InputError(f"{source.name} cannot be read ({error.strerror or error}).") from None
            done += source.size


class _Allowance:
    """How much one source may still unpack to."""

    def __init__(self, packed: int) -> None:
        self.bytes = min(limits.UNPACKED, limits.WHOLE_FILE + limits.EXPANSION * packed)
        self.files = limits.FILES

    def spend(self, name: str, size: int = 0, files: int = 0) -> None:
        self.bytes -= size
        self.files -= files
        if self.bytes < 0 or self.files < 0:
            raise InputError(
                f"{name} unpacks to too much. The limits are {limits.EXPANSION} times an archive's own size, "
                f"{limits.UNPACKED // 2**30} GB and {limits.FILES:,} files."
            )


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], spend: Callable[[int], None]) -> None:
        self._stream, self._spend = stream, spend

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)  # type: ignore[attr-defined]
        self._spend(size)
        return size


def _unpack(file: InputFile, allowance: _Allowance, depth: int) -> Iterator[InputFile]:
    head = file.head
    if head.startswith(b"PK\x03\x04"):
        members = _zip_members(file, allowance, seekable=depth == 0)
    elif head[257:262] == b"ustar" and b"\0" in head[:257]:
        members = _tar_members(file, allowance)
    elif head.startswith(tuple(_COMPRESSORS)):
        members = _decompressed(file, allowance)
    else:
        yield file
        return
    if depth == limits.NESTING:
        raise InputError(f"{file.name}: archives may lie at most {limits.NESTING} deep within each other.")
    for member in members:
        if member is file:
            yield file
        else:
            yield from _unpack(member, allowance, depth + 1)


def _decompressed(file: InputFile, allowance: _Allowance) -> Iterator[InputFile]:
    module = next(module for magic, module in _COMPRESSORS.items() if file.head.startswith(magic))
    _try_out(module, file)
    with module.open(file.open()) as stream:
        metered = io.BufferedReader(_Metered(stream, partial(allowance.spend, file.name)), limits.MB)
        inner = InputFile(re.sub(r"\.(gz|bz2|xz)$", "", file.name), metered, lambda _: file.fraction())
        inner.picked = file.picked
        yield inner
        while metered.read(limits.MB):  # the checksum comes last
            pass


def _try_out(module: Any, file: InputFile) -> None:
    """Find a bomb before the slow work of parsing it begins: unpack for as long as it looks like one."""
    packed, size = io.BytesIO(file.head), 0
    with suppress(*DAMAGE, OSError), module.open(packed) as stream:
        while block := stream.read(limits.MB):
            size += len(block)
            _Allowance(packed.tell()).spend(file.name, size)
            if packed.tell() > limits.MB and size < limits.EXPANSION * packed.tell():
                return


def _zip_members(file: InputFile, allowance: _Allowance, seekable: bool) -> Iterator[InputFile]:
    if not seekable and not file.small:
        file.head = file.content()
    with zipfile.ZipFile(file.stream if seekable and not file.small else io.BytesIO(file.head)) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename.split("/"))
        allowance.spend(file.name, sum(member.file_size for member in members), len(members))
        # zipfile unpacks the other methods without a bound, whatever size the member declares.
        if any(one.flag_bits & 1 or one.compress_type not in _ZIP_METHODS for one in members):
            raise InputError(f"{file.name} has a password or an unusual compression. Unpack it first.")
        if any(member.filename in _OFFICE for member in members):
            if seekable:
                file.stream.seek(len(file.head))
            yield file  # an office document
            return
        names, done = [_safe_name(file, member.filename) for member in members], 0
        for name, member in zip(names, members, strict=True):
            if name and not member.is_dir():
                ratio = member.compress_size / (member.file_size or 1)
                with archive.open(member) as stream:
                    yield InputFile(name, stream, partial(_within, file, done, ratio))
            done += member.compress_size


def _tar_members(file: InputFile, allowance: _Allowance) -> Iterator[InputFile]:
    with tarfile.open(fileobj=file.open(), mode="r|", errors="replace") as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # else it keeps millions of headers
            allowance.spend(file.name, member.size if member.issparse() else 0, files=1)
            name = _safe_name(file, member.name)
            if name and member.isfile() and (stream := archive.extractfile(member)):
                yield InputFile(name, stream, partial(_within, file, member.offset_data, 1))


def _within(archive: InputFile, offset: int, ratio: float, position: int) -> float:
    return archive.gauge(offset + int(position * ratio))


def _safe_name(archive: InputFile, name: str) -> str | None:
    """None for what operating systems leave lying about."""
    name = name.replace("\\", "/")
    if _ESCAPING.search(name):
        raise InputError(f"{archive.name} holds a path that leads outside it: {name}")
    return None if _CLUTTER.search(name) else name.removeprefix("./")
