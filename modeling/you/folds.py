"""Cross-validation folds. Never by mention: neighbours share their label, and a team its speakers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from modeling.you.examples import Example, by_conversation

FEWEST_GROUPS, FEWEST_TEXTS = 3, 10


class Folds(NamedTuple):
    of: np.ndarray  # each example's fold
    names: list[str]
    unit: str  # what a fold holds whole


def make_folds(examples: Sequence[Example], labelled: np.ndarray, most: int, seed: int) -> Folds:
    """Folds with like numbers of the examples at the rows `labelled`."""
    unit, keys = _units(examples, labelled, most)
    names, unit_of = np.unique(keys, return_inverse=True)
    sizes = np.bincount(unit_of[labelled], minlength=len(names))
    totals = np.zeros(min(most, int(np.count_nonzero(sizes))))
    fold_of = np.zeros(len(names), int)
    shuffled = np.random.default_rng(seed).permutation(len(names))
    for index in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[index] = totals.argmin()
        totals[fold_of[index]] += sizes[index]
    members = [names[(fold_of == fold) & (sizes > 0)] for fold in range(len(totals))]
    titles = [
        str(own[0]) if unit == "group" and len(own) == 1 else f"Fold {fold + 1}"
        for fold, own in enumerate(members)
    ]
    return Folds(fold_of[unit_of], titles, unit)


def conversation_numbers(examples: Sequence[Example]) -> np.ndarray:
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(id(example.conversation), len(numbers)) for example in examples])


def _text_numbers(examples: Sequence[Example]) -> np.ndarray:
    """Copies of a conversation share a number, or one would be learnt and the other tested on."""
    numbers: dict[tuple[str, ...], int] = {}
    found = []
    for conversation, group in by_conversation(examples):
        text = tuple(turn.text for turn in conversation.turns)
        found += [numbers.setdefault(text, len(numbers))] * len(group)
    return np.array(found)


def _units(examples: Sequence[Example], labelled: np.ndarray, most: int) -> tuple[str, np.ndarray]:
    conversations = conversation_numbers(examples)
    groups = [example.conversation.group for example in examples]
    keys = np.array(
        [group or f"Conversation {n + 1}" for group, n in zip(groups, conversations, strict=True)]
    )
    if any(groups[row] for row in labelled) and len(set(keys[labelled])) >= FEWEST_GROUPS:
        return "group", keys
    if len(set(conversations[labelled])) > 1:
        texts = _text_numbers(examples)
        return "conversation", texts if len(set(texts[labelled])) >= FEWEST_TEXTS else conversations
    # One conversation is cut between turns into unbroken stretches.
    positions = np.array([example.position for example in examples])
    stretches = np.array_split(np.unique(positions[labelled]), most)
    starts = [stretch[0] for stretch in stretches[1:] if len(stretch)]
    return "stretch of turns", np.searchsorted(starts, positions, side="right")
