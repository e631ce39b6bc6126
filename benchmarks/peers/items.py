"""The same mentions for every tool: the sample's conversations, repeated until there are enough."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import annotation
from annotation.formats.reader import read
from modeling.dialogue import Conversation, Turn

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
