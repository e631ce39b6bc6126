"""All that is known about some mentions, in blocks. It is computed once, however many fits follow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from msgspec.structs import astuple
from scipy import sparse

from modeling.dialogue import Prosody
from modeling.progress import Progress, silent
from modeling.you.examples import Example, by_conversation
from modeling.you.paper_features import COARSE_DA, OF_UTTERANCE, oracle_context
from modeling.you.settings import SvmSettings
from modeling.you.tasks import TASKS

# Beside richer blocks, each of the paper's groups has this share of the squared distance.
PAPER_WEIGHT = 0.25
# A mention's sense tends to be that of those near it, above all the same speaker's.
NEIGHBOUR_DECAY, OTHER_SPEAKER, NEIGHBOURS_EACH_SIDE = 5.0, 0.3, 20

Weights = dict[str, float | None]  # block -> its weight; None leaves its values as they are


@dataclass(frozen=True)
class Features:
    names: dict[str, list[list[str]]]  # block -> each example's features, named once per occurrence
    numbers: dict[str, np.ndarray]  # block -> [examples, d], NaN where unknown
    neighbours: sparse.csr_array  # [examples, examples]; a row sums to less than 1


def blocks_of(settings: SvmSettings, tags: bool) -> Weights:
    """What a machine is shown. Without act `tags`, the question flag stands in for them."""
    groups = [COARSE_DA if group == "DA" and not tags else group for group in settings.features]
    added = settings.added_blocks()
    return {**dict.fromkeys(groups, PAPER_WEIGHT if added else None), **added}


def all_blocks(settings: SvmSettings) -> Weights:
    return blocks_of(settings, tags=True) | blocks_of(settings, tags=False)


def describe(
    examples: Sequence[Example],
    blocks: Iterable[str],
    settings: SvmSettings,
    cache_folder: Path | None = None,
    progress: Progress = silent,
) -> Features:
    """`examples` are all the mentions of their conversations, in order."""
    wanted = set(blocks)
    named = wanted & {*OF_UTTERANCE, "Ctxt"}
    names: dict[str, list[list[str]]] = {block: [] for block in named}
    for conversation, group in by_conversation(examples):
        for block in wanted & OF_UTTERANCE.keys():
            of_utterance = cache(partial(OF_UTTERANCE[block], conversation))
            names[block] += [of_utterance(example.position) for example in group]
        if "Ctxt" in wanted:
            contexts = oracle_context(conversation, TASKS[settings.task].class_of)
            names["Ctxt"] += [contexts[example.position] for example in group]
    numbers = {}
    if "Prosodic" in wanted:
        numbers["Prosodic"] = np.array([astuple(e.mention.prosody or Prosody()) for e in examples], float)
    for block, values in settings.added_features(examples, cache_folder, progress).items():
        if isinstance(values, np.ndarray):
            numbers[block] = values
        else:
            names[block] = values
    return Features(names, numbers, _neighbours(examples))


def _neighbours(examples: Sequence[Example]) -> sparse.csr_array:
    count = len(examples)
    conversation = np.array([id(example.conversation) for example in examples])
    position = np.array([example.position for example in examples])
    speaker = np.unique([example.turn.speaker for example in examples], return_inverse=True)[1]
    filler = np.array([example.mention.marker for example in examples])
    steps = np.arange(1, NEIGHBOURS_EACH_SIDE + 1)
    own = np.arange(count)[:, None]
    reached = own + np.concatenate([-steps, steps])  # [examples, 2 × each side]
    other = reached.clip(0, count - 1)
    weights = np.exp(-abs(position[other] - position[own]) / NEIGHBOUR_DECAY)
    weights *= np.where(speaker[other] == speaker[own], 1, OTHER_SPEAKER)
    weights *= (reached == other) & (conversation[other] == conversation[own]) & ~filler[other]
    weights /= 1 + weights.sum(axis=1, keepdims=True)
    rows, columns = weights.nonzero()
    return sparse.csr_array((weights[rows, columns], (rows, other[rows, columns])), shape=(count, count))
