"""JSON as tools save it: a value a line, one list of values, or values laid out over many lines."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from annotation.formats.base import Reading
from annotation.formats.files import InputFile
from modeling.errors import InputError

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # NaN is how pandas writes "no value"
_TOKEN = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"?(\s*:)?|[{}]')
_SPACE, _COMMA = re.compile(r"[\s\ufeff]*"), re.compile(r"\s*(?:,\s*|(?=\]))")
_SURROGATES = re.compile(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")


@lru_cache(maxsize=1)  # several formats ask about the same file
def first_keys(file: InputFile) -> set[str]:
    """The keys of the first record, in lower case, as far as the opening shows them."""
    keys: set[str] = set()
    depth = 0
    for token in _TOKEN.finditer(file.opening if re.match(r"(\[\s*)?\{", file.opening) else ""):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            break
        if depth == 1 and token[2]:
            keys.add(token[1].lower())
    return keys


def json_records(file: InputFile, reading: Reading) -> Iterator[dict[str, Any]]:
    """Each object, with `reading` at the line where it begins."""
    by_line = not file.small and re.match(r"\{[^\n]*(\}\s*\n\{|\Z)", file.opening) and b"\n" in file.head
    for line, text in enumerate(file.lines(), 1) if by_line else [(1, file.text())]:
        for record in _values(_whole_characters(text), line, reading):
            if not isinstance(record, dict):
                raise InputError(f"Expected a JSON object, and found {str(record)[:40]}.")
            yield record


def _values(text: str, line: int, reading: Reading) -> Iterator[Any]:
    at, counted, listed, reading.line = 0, 0, False, line
    try:
        while (at := _skip_space(text, at)) < len(text) or listed:
            if text.startswith("]" if listed else "[", at):
                at, listed = at + 1, not listed
                continue
            line += text.count("\n", counted, at)
            counted, reading.line = at, line
            value, at = _DECODER.raw_decode(text, at)
            yield value
            if comma := _COMMA.match(text, at):
                at = comma.end()
    except json.JSONDecodeError as error:
        # In JSON Lines, a line that is cut short is noticed only on the next.
        if text[counted : counted + 2] != '{"' or error.colno > 1:
            reading.line = line + text.count("\n", counted, error.pos)
        raise InputError(f"This is not valid JSON ({error.msg.removesuffix(' at')}).") from None
    except RecursionError:
        raise InputError("This JSON is nested too deeply.") from None


def _skip_space(text: str, at: int) -> int:
    return match.end() if (match := _SPACE.match(text, at)) else at


def _whole_characters(text: str) -> str:
    """Text that was cut in the middle of an emoji holds half a character, which cannot be stored."""
    if "\\ud" not in text and "\\uD" not in text:
        return text
    return _SURROGATES.sub(lambda match: "\ufffd" if match[1] else match[0], text)
