"""The exchange format: JSON Lines, one conversation a line, with the fields of `modeling.dialogue`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from annotation.formats.base import Format, Reading
from annotation.formats.checks import digest
from annotation.formats.files import InputFile
from annotation.formats.records import first_keys, json_records
from annotation.formats.spelling import sense_of, split_of
from modeling.dialogue import Conversation, Label, Turn
from modeling.errors import InputError

_KEYS = {kind: set(kind.__struct_fields__) for kind in (Conversation, Turn, Label)}


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    unnamed: Counter[str] = Counter()
    strange: set[str] = set()
    for record in json_records(file, reading):
        conversation = _conversation(record, strange, reading)
        if not conversation.id:
            name = digest(conversation)[:12]
            unnamed[name] += 1
            conversation.id = name if unnamed[name] == 1 else f"{name}-{unnamed[name]}"
        yield conversation


def _conversation(record: dict[str, Any], strange: set[str], reading: Reading) -> Conversation:
    """`strange` holds the unknown keys that have been reported."""
    with suppress(msgspec.ValidationError):
        conversation = msgspec.convert(record, Conversation)
        if _unknown_keys(record) <= strange:
            return conversation
    record = _respell(record)
    try:
        conversation = msgspec.convert(record, Conversation, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"This is not a conversation in the exchange format: {error}.") from None
    for key in sorted(_unknown_keys(record) - strange):
        reading.skip("The key is not one of the exchange format's, here and further on", key[:60])
        strange.add(key)
    return conversation


def _unknown_keys(record: dict[str, Any]) -> set[str]:
    turns = record["turns"]
    labels = [label for turn in turns if "labels" in turn for label in turn["labels"]]
    return (
        (record.keys() - _KEYS[Conversation])
        | (set().union(*turns) - _KEYS[Turn])
        | (set().union(*labels) - _KEYS[Label])
    )


def _respell(value: Any, key: str = "") -> Any:
    """What scripts write in place of the format's own spelling: null, numbers as names, "Validation"."""
    if isinstance(value, dict):
        items = [(name.strip().lower(), item) for name, item in value.items()]
        return {name: _respell(item, name) for name, item in items if item is not None or name == "label"}
    if isinstance(value, list):
        return [_respell(item) for item in value]
    if type(value) in (int, float) and key in ("id", "group", "speaker", "annotator", "addressee", "sent"):
        return str(value).removesuffix(".0")
    if isinstance(value, str) and key in ("split", "label"):
        return split_of(value) if key == "split" else sense_of(value)
    return value


def write(conversations: Iterable[Conversation]) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for conversation in conversations:
        yield encoder.encode(conversation) + b"\n"


def _guess(file: InputFile) -> bool:
    """So that a faulty first line gets its own message."""
    return '"turns"' in file.opening and "{" in file.opening[:500]


EXCHANGE = Format(
    "jsonl", "Exchange format (JSON Lines)", lambda file: "turns" in first_keys(file), _read, guess=_guess
)
