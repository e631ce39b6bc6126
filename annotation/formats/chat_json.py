"""Chat as JSON: objects with a list of `messages`, as assistants and messengers export them."""

import re
from collections.abc import Iterator
from typing import Any

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.records import json_records
from annotation.formats.speech import UNKNOWN
from annotation.formats.spelling import known_split
from modeling.dialogue import POSTER, RESPONDER, Conversation, Turn
from modeling.errors import InputError

_LISTS = ("messages", "conversations", "conversation")
_SPEAKERS = ("name", "speaker", "author", "sender", "sender_name", "from", "user", "role")
_TEXTS = ("content", "text", "value", "message", "body")
_ROLES = {"user": POSTER, "human": POSTER, "assistant": RESPONDER, "gpt": RESPONDER, "model": RESPONDER}
_UNSPOKEN = ("system", "developer", "tool", "function")
_LIST = re.compile(rf'"({"|".join(_LISTS)})"\s*:\s*\[\s*{{')
_MESSAGE = re.compile(r'"(role|speaker|author|sender)"\s*:'), re.compile(r'"(content|text|message)"\s*:')


def _recognise(file: InputFile) -> bool:
    return file.opening[:1] in ("{", "[") and bool(_LIST.search(file.opening))


def _guess(file: InputFile) -> bool:
    return file.opening[:1] in ("{", "[") and all(key.search(file.opening) for key in _MESSAGE)


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    bare: dict[str, list[Any]] = {}  # messages that stand outside any list
    for record in json_records(file, reading):
        if any(isinstance(record.get(key), list) for key in _LISTS):
            yield from _conversations(record, reading)
        elif any(key in record for key in _TEXTS):
            bare.setdefault(str(record.get("conversation_id", "")), []).append(record)
        else:
            raise InputError("Expected an object with a list of `messages`.")
    reading.line = None
    for key, messages in bare.items():
        yield from _conversations({"id": key or reading.name_after(file), "messages": messages}, reading)


def _conversations(record: dict[str, Any], reading: Reading) -> Iterator[Conversation]:
    messages = next(record[key] for key in _LISTS if isinstance(record.get(key), list))
    if messages and "messages" in messages[0]:
        for inner in messages:
            yield from _conversations(inner, reading)
        return
    key = record.get("id", record.get("conversation_id"))
    turns = [turn for message in messages if (turn := _turn(message, reading))]
    yield Conversation(
        id="" if key is None else str(key), split=known_split(str(record.get("split"))), turns=turns
    )


def _turn(message: dict[str, Any], reading: Reading) -> Turn | None:
    role = str(message.get("role", message.get("from"))).lower()
    text = _words(_first(message, _TEXTS))
    if role in _UNSPOKEN or not text.strip():
        reading.skip(
            "The message is from the system or a tool" if role in _UNSPOKEN else "The message has no text"
        )
        return None
    speaker = _first(message, _SPEAKERS)
    speaker = _first(speaker, ("name", "username", "role", "id")) if isinstance(speaker, dict) else speaker
    sent = _first(message, ("timestamp", "date", "time", "created_at"))
    return Turn(str(speaker or UNKNOWN), text, _ROLES.get(role, ""), sent=str(sent or ""))


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((record[key] for key in keys if record.get(key) is not None), None)


def _words(content: object) -> str:
    """Content is a text or a list of parts: whole blocks, or pieces of one line with some of them styled."""
    if isinstance(content, list):
        between = "" if any(isinstance(part, str) for part in content) else "\n"
        return between.join(filter(None, map(_words, content)))
    if isinstance(content, dict):
        return _words(content.get("text", content.get("parts")))
    return "" if content is None else str(content)


CHAT_JSON = Format("messages", "Chat JSON (messages)", _recognise, _read, vague=1, guess=_guess)
