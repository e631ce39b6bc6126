"""A ConvoKit corpus folder. What ConvoKit has no field for is written under `deixis` in its metadata."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import msgspec

from annotation.formats.base import Bundle, Reading
from annotation.formats.files import InputFile
from annotation.formats.records import first_keys, json_records
from annotation.formats.spelling import known_split
from modeling.dialogue import Conversation, Turn

Utterance = dict[str, Any]

_INDEX = {"deixis": ["<class 'dict'>"]}
_BESIDE = ("conversations.json", "speakers.json", "users.json", "corpus.json", "index.json")


def _recognise(file: InputFile) -> bool:
    keys = first_keys(file)
    if file.path.name in _BESIDE:
        return file.opening.startswith("{") and not keys & {"turns", "messages", "conversations"}
    threaded = keys & {"reply-to", "reply_to"} and keys & {"conversation_id", "root"}
    return "id" in keys and "turns" not in keys and (file.path.stem == "utterances" or bool(threaded))


def _read(files: Mapping[str, Callable[[], InputFile]], reading: Reading) -> Iterator[Conversation]:
    if all(name.rpartition("/")[2] in _BESIDE for name in files):
        reading.skip(
            "The file describes a ConvoKit corpus whose utterances.jsonl is missing",
            place=(next(iter(files)), None),
        )
    for name, file in files.items():
        folder, slash, own = name.rpartition("/")
        if own in _BESIDE:
            continue
        beside = files.get(f"{folder}{slash}conversations.json")
        about = next(json_records(reading.enter(beside()), reading), {}) if beside else {}
        # A conversation's utterances lie anywhere in the file. Counting them first tells when one is whole.
        keys = _keys(json_records(reading.enter(file()), reading))
        sizes, waiting = Counter(keys), defaultdict(list)
        for key, utterance in zip(keys, json_records(reading.enter(file()), reading), strict=True):
            waiting[key].append(utterance)
            if len(waiting[key]) == sizes[key]:
                meta = about.get(key) or {}
                yield _conversation(key, meta.get("meta", meta) or {}, waiting.pop(key))


def _keys(utterances: Iterable[Utterance]) -> list[str]:
    """Each one's conversation. Where it names none, that is the first utterance of its chain of replies."""
    keys: list[Any] = []
    parents, loose = {}, []
    for utterance in utterances:
        if (key := utterance.get("conversation_id", utterance.get("root"))) is None:
            key, parent = utterance["id"], _parent(utterance)
            parents[str(key)] = str(key if parent is None else parent)
            loose.append(len(keys))
        keys.append(sys.intern(str(key)))
    for place in loose:
        chain = {key := keys[place]}
        while parents.get(key, key) not in chain:
            chain.add(key := parents[key])
        parents.update(dict.fromkeys(chain, key))
        keys[place] = key
    return keys


def _parent(utterance: Utterance) -> Any:
    return utterance.get("reply-to", utterance.get("reply_to"))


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
            parent = _parent(chain[-1])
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
