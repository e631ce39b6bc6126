"""A ConvoKit corpus folder. What ConvoKit has no field for is written under `deixis` in its metadata."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import msgspec

from annotation.formats.base import Bundle, Reading
from annotation.formats.files import InputFile
from annotation.formats.records import json_records
from annotation.formats.spelling import known_split
from modeling.dialogue import Conversation, Turn

Utterance = dict[str, Any]

_REPLY = re.compile(r'"reply[-_]to"\s*:')
_INDEX = {"deixis": ["<class 'dict'>"]}


def _recognise(file: InputFile) -> bool:
    if file.path.name == "conversations.json":
        return file.opening.startswith("{") and not re.search(r'"(turns|messages)"\s*:\s*\[', file.opening)
    return file.opening[:1] in ("{", "[") and (
        file.path.stem == "utterances" or bool(_REPLY.search(file.opening))
    )


def _read(files: Mapping[str, Callable[[], InputFile]], reading: Reading) -> Iterator[Conversation]:
    for name, file in files.items():
        folder, slash, own = name.rpartition("/")
        if own == "conversations.json":
            continue
        beside = files.get(f"{folder}{slash}conversations.json")
        about = next(json_records(reading.enter(beside()), reading)) if beside else {}
        # A conversation's utterances lie anywhere in the file. Counting them first tells when one is whole.
        sizes = Counter(map(_key, json_records(reading.enter(file()), reading)))
        waiting = defaultdict(list)
        for utterance in json_records(reading.enter(file()), reading):
            key = _key(utterance)
            waiting[key].append(utterance)
            if len(waiting[key]) == sizes[key]:
                meta = about.get(key, {})
                yield _conversation(key, meta.get("meta", meta), waiting.pop(key))


def _key(utterance: Utterance) -> str:
    return str(utterance["conversation_id" if "conversation_id" in utterance else "root"])


def _conversation(key: str, meta: dict[str, Any], utterances: list[Utterance]) -> Conversation:
    own = meta.get("deixis") or {"split": known_split(str(meta.get("split")))}
    conversation = msgspec.convert({**own, "id": key, "turns": []}, Conversation)
    for utterance in _in_order(utterances):
        speaker = utterance["speaker" if "speaker" in utterance else "user"]
        fields = {"speaker": str(speaker["id"] if isinstance(speaker, dict) else speaker)}
        fields["text"] = str(utterance.get("text") or "")
        sent = "" if utterance.get("timestamp") is None else str(utterance["timestamp"])
        own = (utterance.get("meta") or {}).get("deixis", {"sent": sent})
        conversation.turns.append(msgspec.convert(own | fields, Turn))
    return conversation


def _in_order(utterances: list[Utterance]) -> Iterator[Utterance]:
    """By time where all have one, and never a reply before what it answers."""
    if {type(one.get("timestamp")) for one in utterances} <= {int, float}:
        utterances.sort(key=lambda one: one["timestamp"])
    places, done = {one.get("id"): place for place, one in enumerate(utterances)}, set()
    for start in range(len(utterances)):
        place, chain = start, []
        while place >= 0 and place not in done:
            done.add(place)
            chain.append(utterances[place])
            parent = chain[-1].get("reply-to", chain[-1].get("reply_to"))
            place = -1 if parent is None else places.get(parent, -1)
        yield from reversed(chain)


def write(conversations: Iterable[Conversation]) -> Iterator[tuple[str, Iterable[bytes]]]:
    """The name and content of each file of the folder."""
    encode, speakers, about = msgspec.json.encode, set(), {}

    def lines() -> Iterator[bytes]:
        for number, conversation in enumerate(conversations):
            own = msgspec.to_builtins(conversation)
            key, turns = own.pop("id"), own.pop("turns")
            about[key] = msgspec.Raw(encode({"meta": {"deixis": own}, "vectors": []}))
            for position, turn in enumerate(turns):
                speakers.add(turn["speaker"])
                utterance = {"id": f"{number}.{position}", "conversation_id": key, "timestamp": position}
                utterance["reply-to"] = f"{number}.{position - 1}" if position else None
                utterance |= {"speaker": turn.pop("speaker"), "text": turn.pop("text")}
                yield encode(utterance | {"meta": {"deixis": turn}, "vectors": []}) + b"\n"

    yield "utterances.jsonl", lines()
    yield "conversations.json", [encode(about)]
    yield "speakers.json", [encode({name: {"meta": {}, "vectors": []} for name in sorted(speakers)})]
    yield "corpus.json", [b"{}"]
    indexes = {"utterances-index": _INDEX, "conversations-index": _INDEX, "speakers-index": {}}
    yield "index.json", [encode(indexes | {"overall-index": {}, "version": 1, "vectors": []})]


CONVOKIT = Bundle("convokit", "ConvoKit", _recognise, _read)
