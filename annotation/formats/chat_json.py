"""Chat as JSON: objects with a list of `messages`, as assistants and messengers export them."""

import re
from collections.abc import Iterator
from typing import Any

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.records import first_keys, json_records
from annotation.formats.speech import UNKNOWN
from annotation.formats.spelling import known_split
from modeling.dialogue import POSTER, RESPONDER, Conversation, Turn
from modeling.errors import InputError

_LISTS = ("messages", "chat_messages", "conversations", "conversation", "dialogue", "dialog", "utterances")
_SPEAKERS = ("name", "speaker", "author", "sender", "sender_name", "from", "user", "role")
_TEXTS = ("content", "text", "value", "message", "body", "utterance")
_ROLES = {"user": POSTER, "human": POSTER, "assistant": RESPONDER, "gpt": RESPONDER, "model": RESPONDER}
_UNSPOKEN = ("system", "developer", "tool", "function")
_LIST = re.compile(rf'"({"|".join(_LISTS)})"\s*:\s*\[\s*{{', re.IGNORECASE)


def _recognise(file: InputFile) -> bool:
    return not first_keys(file).isdisjoint(_LISTS) and bool(_LIST.search(file.opening))


def _guess(file: InputFile) -> bool:
    return not any(map(first_keys(file).isdisjoint, (_SPEAKERS, _TEXTS)))


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    bare: dict[str, list[Any]] = {}  # messages that stand outside any list
    for record in map(_lowered, json_records(file, reading)):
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
    listed: list[Any] = next((record[key] for key in _LISTS if isinstance(record.get(key), list)), [])
    messages = [_lowered(message) for message in listed]
    if messages and any(isinstance(messages[0].get(key), list) for key in _LISTS):
        for inner in messages:
            yield from _conversations(inner, reading)
        return
    if all(isinstance(message.get("timestamp_ms"), int) for message in messages):
        messages.sort(key=lambda message: message["timestamp_ms"])  # Messenger puts the newest first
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
    sent = _first(message, ("timestamp", "timestamp_ms", "date", "time", "created_at", "ts"))
    name = UNKNOWN if speaker in (None, "") else str(speaker)
    return Turn(name, text, _ROLES.get(role, ""), sent=str(sent or ""))


def _lowered(record: object) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise InputError("Each message must be an object with a speaker or role, and a text.")
    return {key.lower(): value for key, value in record.items()}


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
