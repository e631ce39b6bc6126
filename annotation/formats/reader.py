"""From files to checked conversations, whatever the format."""

import csv
import gzip
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import msgspec

from annotation.formats import columns, limits
from annotation.formats.archives import DAMAGE, Source, sources_at, walk
from annotation.formats.base import Bundle, Format, Reading
from annotation.formats.checks import complete
from annotation.formats.files import InputFile
from modeling.dialogue import Conversation
from modeling.discovery import discover
from modeling.errors import InputError

_UNKNOWN = "The file is in no format that Deixis reads"
_NOT_TEXT = "The file is not text in UTF-8, UTF-16 with a byte-order mark, or Windows-1252"
_ABOUT = re.compile(r"(?i)(^|/)\d*(read_?me|licen[cs]e|copying|manifest|changelog)(_manual)?(\.txt|\.md)?$")


@cache
def formats() -> dict[str, Format | Bundle]:
    found: list[Format | Bundle] = [*discover(__package__, Format), *discover(__package__, Bundle)]
    return {format.name: format for format in sorted(found, key=lambda format: (format.vague, format.name))}


def read(*paths: Path | str, format: str = "") -> Iterator[Conversation]:
    """The conversations in files, folders and archives, with their ids, roles and mentions."""
    return read_sources(sources_at(paths), Reading(format))


def read_text(text: str) -> list[Conversation]:
    """Pasted text: "Speaker: text" lines, or any other format. Lines without speakers alternate A and B."""
    content = text.encode(errors="replace")
    source = Source("the text", len(content), lambda: io.BytesIO(content))
    # Talk with commas in it must not pass for a table.
    file = InputFile(source.name, source.open())
    known = any(format.recognise(file) for format in formats().values() if format.name != "table")
    return list(read_sources([source], Reading("" if known else "text")))


def check_choices(reading: Reading) -> None:
    columns.check(reading.columns)
    if reading.format and reading.format not in formats():
        raise InputError(
            f"There is no format “{reading.format}”. Choose from {', '.join(sorted(formats()))}."
        )


def read_sources(sources: Sequence[Source], reading: Reading) -> Iterator[Conversation]:
    check_choices(reading)
    found = False
    for guessing in False, True:
        for conversation in _read_files(walk(sources), reading, guessing):
            found = True
            yield conversation
        if reading.formats or not reading.doubtful:
            break
        reading.skipped.clear()  # nothing was recognised, so the doubtful files are what the user meant
        reading.skips.clear()
    if not found:
        name = sources[0].name.rpartition("/")[2] if len(sources) == 1 else "the input"
        cause = f" {reading.skips[0].reason}." if reading.skips else ""
        raise InputError(f"No conversations were found in {name}.{cause}")


def _read_files(files: Iterator[InputFile], reading: Reading, guessing: bool) -> Iterator[Conversation]:
    bundles: dict[Bundle, dict[str, Callable[[], InputFile]]] = defaultdict(dict)
    for file in files:
        with _located(reading):
            format = _format_of(reading.enter(file), reading, guessing or file.picked)
            if format:
                reading.formats[format.title] += 1
            if isinstance(format, Bundle):
                bundles[format][file.name] = partial(_restore, file.name, _pack(file), file.gauge)
            elif format:
                yield from _checked(format.read(file, reading), reading)
    for bundle, parts in bundles.items():
        with _located(reading):
            yield from _checked(bundle.read(parts, reading), reading)


def _format_of(file: InputFile, reading: Reading, guessing: bool) -> Format | Bundle | None:
    if not file.head.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        reading.skip("The file is empty")
        return None
    if _ABOUT.search(file.name):
        reading.skip("The file is a read-me or a licence")
        return None
    if reading.format:
        chosen = formats()[reading.format]
        # A picked file is taken on trust, so that its reader says what is wrong with it.
        if chosen.recognise(file) or chosen.guess(file) or (file.picked and file.opening):
            return chosen
        reading.skip(f"The file is not in the chosen format ({chosen.title})")
        return None
    found = next((format for format in formats().values() if format.recognise(file)), None)
    if found:
        return found
    found = next((format for format in formats().values() if format.guess(file)), None)
    if found and (guessing or (reading.columns and found.name == "table")):
        return found
    if found:
        reading.doubtful = True
        reading.skip("The file may be talk or notes: import it by itself, or name its format", found.name)
    elif file.picked and b"word/document.xml" in file.head:
        reading.skip("Word files are not read: save the transcript as WebVTT or plain text")
    else:
        reading.skip(_UNKNOWN if file.opening or not file.picked else _NOT_TEXT)
    return None


def _checked(conversations: Iterator[Conversation], reading: Reading) -> Iterator[Conversation]:
    for conversation in conversations:
        if conversation.turns:
            yield complete(conversation)
        else:
            reading.skip("The conversation has no turns", conversation.id)


@contextmanager
def _located(reading: Reading) -> Iterator[None]:
    """Put the file and line in front of any complaint."""
    try:
        yield
        return
    except InputError as error:
        cause = str(error)
    except UnicodeError:
        cause = "The text changes its encoding part of the way through. Save it as UTF-8."
    except (csv.Error, *DAMAGE) as error:
        cause = f"The file is damaged or cut short ({error})."
    except msgspec.ValidationError as error:
        cause = f"{error}."
    except KeyError as error:
        cause = f"The field {error} is missing."
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError) as error:
        cause = f"The file is not laid out as its format requires ({str(error)[:200]})."
    file, line = reading.place
    raise InputError(f"{file}{f', line {line}' if line else ''}: {cause}")


def _pack(file: InputFile) -> bytes:
    """A bundle's files wait in memory, compressed."""
    stream, packer = file.open(), zlib.compressobj(1, wbits=31)
    return b"".join([*map(packer.compress, iter(partial(stream.read, limits.MB), b"")), packer.flush()])


def _restore(name: str, packed: bytes, gauge: Callable[[int], float]) -> InputFile:
    return InputFile(name, gzip.open(io.BytesIO(packed)), gauge)  # type: ignore[arg-type]
