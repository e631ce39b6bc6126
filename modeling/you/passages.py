"""The stretches of dialogue that an encoder reads. Nearby mentions share one, and so one pass."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from modeling.dialogue import Conversation
from modeling.you.examples import Example, by_conversation

# In characters: the context before a passage's first mention and after its last, and the most between them.
BEFORE, AFTER, BETWEEN = 280, 160, 400
BACKCHANNEL = 12  # a turn this short, without a mention, interrupts more than it tells


class Passage(NamedTuple):
    text: str
    mentions: list[int]  # where each begins in `text`


def passages(examples: Sequence[Example]) -> Iterator[Passage]:
    """Passages that between them hold each example once, in order."""
    for conversation, group in by_conversation(examples):
        script, starts = _script(conversation)
        places = [starts[example.position] + example.mention.start for example in group]
        shared = [places[0]]
        for place in places[1:]:
            if place - shared[0] > BETWEEN:
                yield _cut(script, shared)
                shared = []
            shared.append(place)
        yield _cut(script, shared)


def _script(conversation: Conversation) -> tuple[str, list[int]]:
    """The talk with a line per speaker's stretch, and where each turn begins. Letters stand for names."""
    letters: dict[str, str] = {}
    pieces, starts, length, speaker = [], [], 0, None
    for turn in conversation.turns:
        aside = turn.speaker != speaker and len(turn.text) <= BACKCHANNEL and not turn.mentions
        if aside and conversation.spoken:
            starts.append(length)
            continue
        letter = letters.setdefault(turn.speaker, ascii_uppercase[len(letters) % 26])
        lead = " " if turn.speaker == speaker else f"\n{letter}: "
        pieces += [lead, turn.text]
        starts.append(length + len(lead))
        length, speaker = starts[-1] + len(turn.text), turn.speaker
    return "".join(pieces), starts


def _cut(script: str, places: list[int]) -> Passage:
    start, end = max(0, places[0] - BEFORE), places[-1] + AFTER
    if start:
        start = max(start, script.find(" ", start, places[0]))
    if end < len(script):
        end = max(places[-1] + AFTER // 2, script.rfind(" ", places[-1], end))
    return Passage(script[start:end], [place - start for place in places])
