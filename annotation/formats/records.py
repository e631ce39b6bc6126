"""JSON as tools save it: a value a line, one list of values, or one value laid out over many lines."""

from collections.abc import Iterator
from typing import Any

import msgspec

from annotation.formats.base import Reading
from annotation.formats.files import InputFile
from modeling.errors import InputError


def json_records(file: InputFile, reading: Reading) -> Iterator[Any]:
    first_line = file.opening.partition("\n")[0].strip()
    ends_here = first_line.endswith("}") or "\n" not in file.opening or file.opening.count("\n{") > 0
    if first_line.startswith("{") and first_line != "{" and ends_here:
        for reading.line, line in enumerate(file.lines(), 1):
            if line.strip():
                yield _decode(line.lstrip("\ufeff"))
    else:
        whole = _decode(file.text())
        yield from whole if isinstance(whole, list) else [whole]


def _decode(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"This is not valid JSON ({error}).") from None
