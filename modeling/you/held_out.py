"""What a run predicted for each mention while its conversation's gold was hidden."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
import numpy as np

from modeling.dialogue import Conversation
from modeling.statistics.metric import signature_of
from modeling.you.examples import Example, by_conversation

FILE = "held_out.json"


class HeldOut(msgspec.Struct, array_like=True, gc=False):
    conversation: str  # a digest of its text
    position: int
    start: int
    mention: int | None  # its id, if it had one
    gold: str | None  # as a class of the task
    label: str
    probabilities: list[float]
    measured: bool  # it counts in the run's metrics


class _File(msgspec.Struct):
    version: int
    mentions: list[HeldOut]


def digests(conversations: Iterable[Conversation]) -> dict[int, str]:
    """By `id()`. A conversation is known by its words, whichever corpus it is in."""
    return {id(c): signature_of([turn.text for turn in c.turns]) for c in conversations}


def write(
    folder: Path,
    examples: Sequence[Example],
    classes: Sequence[str],
    gold: np.ndarray,
    probabilities: np.ndarray,
    measured: np.ndarray,
) -> None:
    digest = digests(conversation for conversation, _ in by_conversation(examples))
    chosen, counted = probabilities.argmax(axis=1), set(measured.tolist())
    mentions = [
        HeldOut(
            digest[id(conversation)],
            position,
            mention.start,
            mention.id,
            classes[gold[row]] if gold[row] >= 0 else None,
            classes[chosen[row]],
            probabilities[row].tolist(),
            row in counted,
        )
        for row, (conversation, position, mention) in enumerate(examples)
    ]
    (folder / FILE).write_bytes(msgspec.json.encode(_File(1, mentions)))


def read(folder: Path) -> list[HeldOut]:
    return msgspec.json.decode((folder / FILE).read_bytes(), type=_File).mentions
