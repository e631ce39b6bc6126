"""One file of the input, whether it lies on disk or passes by in an archive."""

import io
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError

import charset_normalizer
from defusedxml import DefusedXmlException, ElementTree

from annotation.formats import limits
from modeling.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OPENING = 65_536


class InputFile:
    """`gauge` turns a position in this file into the share of the whole input that lies behind it."""

    def __init__(self, name: str, stream: IO[bytes], gauge: Callable[[int], float] = lambda _: 0.0) -> None:
        self.name = name
        self.stream = stream
        self.gauge = gauge
        self.picked = False  # by the user, rather than found in a folder or archive
        self.position: Callable[[], int] = lambda: 0

    @cached_property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @cached_property
    def head(self) -> bytes:
        # In two steps, since a buffered stream sets aside as much memory as it is asked for.
        start = self.stream.read(_OPENING)
        return start + self.stream.read(limits.HEAD - _OPENING) if len(start) == _OPENING else start

    @property
    def small(self) -> bool:
        return len(self.head) < limits.HEAD

    @cached_property
    def encoding(self) -> str | None:
        """None for a file that is not text."""
        whole_lines = self.head if self.small else self.head.rpartition(b"\n")[0]
        # An empty sample turns guessing by looks off: the first encoding that fits is taken.
        match = charset_normalizer.from_bytes(
            whole_lines, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        return match.encoding.replace("utf_8", "utf_8_sig") if match else None

    @cached_property
    def opening(self) -> str:
        """The first pages of the text, by which its format is recognised."""
        text = self.head[:_OPENING].decode(self.encoding, "ignore") if self.encoding else ""
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        return "" if text.count("\0") * 50 > len(text) else text.lstrip()

    def fraction(self) -> float:
        return self.gauge(self.position())

    def open(self) -> IO[bytes]:
        """The bytes from the start. A file that is not `small` can be opened once only."""
        stream = io.BytesIO(self.head) if self.small else _Rejoined(self.head, self.stream)
        self.position = lambda: len(self.head) if stream.closed else stream.tell()
        return stream if isinstance(stream, io.BytesIO) else io.BufferedReader(stream, limits.MB)

    def content(self) -> bytes:
        content = self.head if self.small else self.open().read(limits.WHOLE_FILE + 1)
        if len(content) > limits.WHOLE_FILE:
            raise InputError(f"A file of this kind may have up to {limits.WHOLE_FILE // limits.MB} MB.")
        return content

    def text(self, newline: str | None = None) -> str:
        return io.TextIOWrapper(io.BytesIO(self.content()), self.encoding, newline=newline).read()

    def lines(self) -> Iterator[str]:
        """Lines with their ends. Unlike `str.splitlines`, control characters do not end one."""
        text = io.TextIOWrapper(self.open(), self.encoding)
        while line := text.readline(limits.HEAD):
            if len(line) == limits.HEAD:
                raise InputError(f"A line may have up to {limits.HEAD // limits.MB} MB.")
            yield line

    def xml(self) -> Element:
        try:
            return ElementTree.fromstring(self.text().lstrip())
        except DefusedXmlException:
            raise InputError("XML that declares entities is not read.") from None
        except ParseError as error:
            raise InputError(f"This is not well-formed XML ({error}).") from None


class _Rejoined(io.RawIOBase):
    """A stream with its head put back, because going back in an archive means unpacking it again."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest, self._position = io.BytesIO(head), rest, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
