"""Table 3's test: pick the true turn from ten. The examples depend on the conversations alone."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from modeling.conversation.tokens import tokenize
from modeling.dialogue import Conversation
from modeling.statistics.bootstrap import Units
from modeling.statistics.figure import Figure
from modeling.statistics.metric import Metric, ratio_metric

CANDIDATES = 10
LENGTH_TOLERANCE = 2
MOST_EXAMPLES = 5000
CUTOFFS = (1, 2, 5)
MEASURES = (*(f"recall@{k}" for k in CUTOFFS), "mrr")
SCORES_FILE = "ranking.npz"


class Example(NamedTuple):
    conversation: int
    turn: int  # the turns before it are the context
    candidates: tuple[str, ...]  # the true one first


def draw_examples(
    conversations: Sequence[Conversation], most: int = MOST_EXAMPLES
) -> tuple[list[Example], int]:
    """The examples in reading order, and how many were dropped for want of nine distractors.

    Where the corpus supplies distractors, the turns that have them are the examples.
    """
    places = [(c, t) for c, conversation in enumerate(conversations) for t in range(len(conversation.turns))]
    turns = [conversations[c].turns[t] for c, t in places]
    later = [index for index, (_, t) in enumerate(places) if t]
    supplied = [index for index in later if len(turns[index].distractors) >= CANDIDATES - 1]
    rng = np.random.default_rng(0)
    chosen = np.sort(rng.permutation(np.array(supplied or later, int))[:most])
    if supplied:
        texts = [(turns[i].text, *turns[i].distractors[: CANDIDATES - 1]) for i in chosen]
        return [Example(places[i][0], places[i][1], ten) for i, ten in zip(chosen, texts, strict=True)], 0

    wordings: dict[str, int] = {}
    tokenized = (tokenize(turn.text) for turn in turns)
    facts = [(len(tokens), wordings.setdefault(" ".join(tokens), len(wordings))) for tokens in tokenized]
    lengths, wording = np.array(facts, int).reshape(-1, 2).T
    owners = np.array([c for c, _ in places])
    by_length = np.argsort(lengths, kind="stable")
    starts = np.searchsorted(lengths[by_length], lengths[chosen] - LENGTH_TOLERANCE)
    ends = np.searchsorted(lengths[by_length], lengths[chosen] + LENGTH_TOLERANCE, side="right")
    examples = []
    for index, start, end in zip(chosen, starts, ends, strict=True):
        # A few dozen draws nearly always hold nine that will do; failing that, look at every one.
        for draws in (min(40, end - start), end - start):
            drawn = by_length[start + rng.choice(end - start, draws, replace=False)]
            drawn = drawn[(owners[drawn] != owners[index]) & (wording[drawn] != wording[index])]
            if len(drawn) >= CANDIDATES - 1:
                ten = tuple(turns[i].text for i in (index, *drawn[: CANDIDATES - 1]))
                examples.append(Example(places[index][0], places[index][1], ten))
                break
    return examples, len(chosen) - len(examples)


def _rank_chances(scores: np.ndarray) -> np.ndarray:
    """[examples, 10] -> the chance that the true turn has each rank, were ties broken at random."""
    above = (scores > scores[:, :1]).sum(axis=1, keepdims=True)
    tied = (scores == scores[:, :1]).sum(axis=1, keepdims=True)
    ranks = np.arange(scores.shape[1])
    return ((ranks >= above) & (ranks < above + tied)) / tied


def share_of_top(scores: np.ndarray, k: int) -> np.ndarray:
    return _rank_chances(scores)[:, :k].sum(axis=1)


def recalls(scores: np.ndarray, examples: Sequence[Example], signature: str) -> dict[str, Metric]:
    credits = [share_of_top(scores, k) for k in CUTOFFS]
    credits.append(_rank_chances(scores) @ (1 / np.arange(1, scores.shape[1] + 1)))
    units = Units.of([example.conversation for example in examples], np.arange(len(examples)))
    reason = "The scorer gave scores that are not numbers."
    return {
        name: ratio_metric(credit, np.ones(len(credit)), units, signature=signature, reason=reason)
        for name, credit in zip(MEASURES, credits, strict=True)
    }


def undefined_recalls(reason: str) -> dict[str, Metric]:
    return {name: Metric(Figure(None, reason=reason)) for name in MEASURES}


def store_scores(folder: Path, scores: Mapping[str, np.ndarray]) -> None:
    np.savez_compressed(folder / SCORES_FILE, allow_pickle=False, **scores)


def stored_scores(folder: Path) -> dict[str, np.ndarray]:
    """By scorer, the training run's scores [examples, 10] for the examples of its test split."""
    with np.load(folder / SCORES_FILE) as stored:
        return dict(stored)
