"""The ranking test's examples, with the scores that training stored for their candidates."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np

from modeling.conversation.candidates import SCORES_FILE, Example, draw_examples, stored_scores
from modeling.dialogue import Conversation
from modeling.errors import InputError
from worker.artifacts import local_folder
from worker.held_out import MOST_RUNS, unseen_by
from worker.models import Run

FILTERS = {
    "all": "All examples",
    "first": "True turn ranked first",
    "missed": "True turn not ranked first",
    "wins": "This run wins",
    "loses": "The other run wins",
}
NEED_TWO = ("wins", "loses")
CONTEXT_TURNS = 6


@dataclass(frozen=True)
class Ranking:
    scorer: str
    scorers: list[str]
    conversations: list[Conversation]
    examples: list[Example]
    scores: list[np.ndarray]  # for each run: [examples, 10], the true turn first

    def matching(self) -> dict[str, np.ndarray]:
        """The examples that pass each filter. A run wins where it ranks the true turn higher."""
        ours, *others = (_ranks(scores, scores[:, :1])[:, 0] for scores in self.scores)
        tests = {"all": ours > 0, "first": ours == 1, "missed": ours > 1}
        for theirs in others:
            tests |= {"wins": ours < theirs, "loses": ours > theirs}
        return {name: np.flatnonzero(passed) for name, passed in tests.items()}

    def select(self, show: str) -> list[int]:
        if show not in (matching := self.matching()):
            hint = (
                "Choose a run to set against this one." if show in NEED_TWO else f"Use {', '.join(FILTERS)}."
            )
            raise InputError(f"The examples cannot be filtered by {show[:40]!r}. {hint}")
        return matching[show].tolist()

    def describe(self, index: int) -> dict[str, Any]:
        """One example, with its candidates in the first run's order."""
        example, scores = self.examples[index], np.stack([each[index] for each in self.scores])
        talk, ranks = self.conversations[example.conversation], _ranks(scores, scores)
        candidates = [
            {"text": text, "true": i == 0, "ranks": ranks[:, i].tolist(), "scores": scores[:, i].tolist()}
            for i, text in enumerate(example.candidates)
        ]
        return {
            "conversation": talk.id,
            "cut": example.turn,
            "turns": talk.turns[: example.turn][-CONTEXT_TURNS:],
            "role": talk.turns[example.turn].role,
            "candidates": [candidates[i] for i in np.argsort(ranks[0], kind="stable")],
        }


def ranking_of(runs: list[Run], scorer: str = "") -> Ranking:
    """Of one run, or of two that were given the same examples."""
    stored = [_stored(run, run.created_at) for run in runs]
    conversations, examples, scores = stored[0]
    if any(other[1] != examples for other in stored[1:]):
        raise InputError("These runs were tested on different examples, so their rankings cannot be paired.")
    scorers = [name for name in scores if all(name in each[2] for each in stored)]
    if scorer and scorer not in scorers:
        raise InputError(f"There are no {scorer[:40]!r} scores here. The scorers are: {', '.join(scorers)}.")
    scorer = scorer or max(scorers, key=lambda name: name == runs[0].settings["scorer"])
    return Ranking(scorer, scorers, conversations, examples, [each[2][scorer] for each in stored])


def _ranks(scores: np.ndarray, of: np.ndarray) -> np.ndarray:
    """The ranks of `of` [n, k] among `scores` [n, 10]. Tied candidates share the mean of their places."""
    among, each = scores[:, None, :], of[:, :, None]
    return (among > each).sum(axis=2) + ((among == each).sum(axis=2) + 1) / 2


@lru_cache(maxsize=MOST_RUNS)
def _stored(
    run: Run, created_at: datetime
) -> tuple[list[Conversation], list[Example], dict[str, np.ndarray]]:
    stored = stored_scores(local_folder(run)) if SCORES_FILE in run.checksums else {}
    if not (scores := {name: rows for name, rows in stored.items() if np.isfinite(rows).all()}):
        figure = run.evaluation.figures.get("recall@1")
        reason = figure.reason if figure else "It was trained with “Measure Recall@K” off."
        raise InputError(f"{run.title} has no ranking examples. {reason}".strip())
    conversations = list(unseen_by(run).values())
    return conversations, draw_examples(conversations)[0], scores
