"""The exchange format: JSON Lines, one conversation a line, with the fields of `modeling.dialogue`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from annotation.formats.base import Format, Reading
from annotation.formats.checks import digest
from annotation.formats.files import InputFile
from annotation.formats.records import json_records
from annotation.formats.spelling import sense_of, split_of
from modeling.dialogue import Conversation
from modeling.errors import InputError


def _recognise(file: InputFile) -> bool:
    return file.opening[:1] in ("{", "[") and bool(re.search(r'"turns"\s*:', file.opening))


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    unnamed: Counter[str] = Counter()
    for record in json_records(file, reading):
        conversation = _conversation(record)
        if not conversation.id:
            name = digest(conversation)[:12]
            unnamed[name] += 1
            conversation.id = name if unnamed[name] == 1 else f"{name}-{unnamed[name]}"
        yield conversation


def _conversation(record: object) -> Conversation:
    try:
        return msgspec.convert(record, Conversation)
    except msgspec.ValidationError:
        pass
    try:
        return msgspec.convert(_respell(record), Conversation, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"This is not a conversation in the exchange format: {error}.") from None


def _respell(value: object, key: str = "") -> object:
    """What scripts write in place of the format's own spelling: null, numbers as names, "Validation"."""
    if isinstance(value, dict):
        kept = {key: item for key, item in value.items() if item is not None or key == "label"}
        return {key: _respell(item, key) for key, item in kept.items()}
    if isinstance(value, list):
        return [_respell(item) for item in value]
    if isinstance(value, int) and key in ("id", "group", "speaker", "annotator", "addressee"):
        return str(value)
    if isinstance(value, str) and key in ("split", "label"):
        return split_of(value) if key == "split" else sense_of(value)
    return value


def write(conversations: Iterable[Conversation]) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for conversation in conversations:
        yield encoder.encode(conversation) + b"\n"


EXCHANGE = Format("jsonl", "Exchange format (JSON Lines)", _recognise, _read)
