"""The same mentions for every tool: the sample's conversations, repeated until there are enough."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path

import msgspec

import annotation
from annotation.formats.reader import read
from modeling.dialogue import SENSES, Conversation, Label, Turn

_SAMPLE = Path(annotation.__file__).parent / "sample" / "conversations.jsonl"
_CONTEXT = 2  # turns before the mention: fewer than Deixis shows, which favours the peers


def conversations(mentions: int) -> Iterator[Conversation]:
    """Unlabelled and all different, with at least that many mentions."""
    for number, source in enumerate(cycle(list(read(_SAMPLE)))):
        if mentions <= 0:
            return
        turns = [Turn(t.speaker, f"{t.text} #{number}", mentions=t.mentions) for t in source.turns]
        mentions -= sum(len(turn.mentions) for turn in turns)
        yield Conversation(id=f"c{number}", turns=turns)


def senses() -> Iterator[str]:
    """A label for each mention in turn."""
    return cycle(SENSES[:3])


def labelled_once(mentions: int) -> Iterator[Conversation]:
    labels = senses()
    for conversation in conversations(mentions):
        for turn in conversation.turns:
            turn.labels = tuple(Label(m.start, m.end, "a", next(labels)) for m in turn.mentions)
        yield conversation


def write(path: Path, records: Iterable[Conversation]) -> Path:
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))
    return path


def peer_items(count: int) -> list[str]:
    """A text for each mention, which stands in brackets."""
    texts: list[str] = []
    for conversation in conversations(count):
        lines = [f"{turn.speaker}: {turn.text}" for turn in conversation.turns]
        for position, turn in enumerate(conversation.turns):
            for m in turn.mentions:
                marked = f"{turn.text[: m.start]}[{turn.text[m.start : m.end]}]{turn.text[m.end :]}"
                context = lines[max(0, position - _CONTEXT) : position]
                texts.append("\n".join([*context, f"{turn.speaker}: {marked}"]))
    return texts[:count]
