"""Gold mentions, their features, and the way they are held out: what training and the report share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.you.calibration import calibrate, probabilities
from modeling.you.examples import Example, examples_in
from modeling.you.features import Features, Weights
from modeling.you.folds import make_folds
from modeling.you.machine import Machine, Problem
from modeling.you.scoring import Scorer
from modeling.you.settings import SvmSettings
from modeling.you.tasks import TASKS, Task, check_counts

# The kernel grows with the square of the labels. At this many it takes about a gigabyte.
MOST_FITTED = 10_000
INNER_FOLDS = 4
NO_GOLD = -1


class Trial(NamedTuple):
    """Rows of examples, labelled or not, on either side of one fold."""

    name: str
    train: np.ndarray
    test: np.ndarray


def with_gold(conversations: Sequence[Conversation]) -> list[Conversation]:
    return [c for c in conversations if any(m.gold for turn in c.turns for m in turn.mentions)]


def gold_classes(examples: Sequence[Example], task: Task) -> np.ndarray:
    index = {sense: task.classes.index(name) for sense, name in task.class_of.items()}
    return np.array([index.get(example.mention.gold or "", NO_GOLD) for example in examples], int)


class Study:
    def __init__(self, conversations: Sequence[Conversation], settings: SvmSettings, seed: int = 0) -> None:
        self.settings, self.seed, self.task = settings, seed, TASKS[settings.task]
        self.conversations = with_gold(conversations)
        self.examples = examples_in(self.conversations)
        self.rows = np.arange(len(self.examples))
        check_counts(self._senses(self.rows), settings.task)
        self.gold = gold_classes(self.examples, self.task)
        supplied = self._supplied_split()
        self.cross_validated = not supplied
        self.trials = [supplied] if supplied else list(self._cross_validation())
        self.final = supplied.train if supplied else self.rows  # what the saved model learns from
        self.measured = np.sort(np.concatenate([self.labelled(trial.test) for trial in self.trials]))

    def scorer(self) -> Scorer:
        return Scorer([self.examples[row] for row in self.measured], self.gold[self.measured], self.task)

    def notes(self) -> list[str]:
        notes = [self.protocol]
        unused = {sense: n for sense, n in self._senses(self.rows).items() if sense not in self.task.class_of}
        if unused:
            counts = ", ".join(f"{count:,} {sense}" for sense, count in sorted(unused.items()))
            notes.append(f"The task leaves out these gold labels: {counts}.")
        if self.cross_validated and any(conversation.split for conversation in self.conversations):
            notes.append("The corpus's split was not used: its train or test part has too few gold labels.")
        if len(self.labelled(self.final)) > MOST_FITTED:
            notes.append(
                f"Each machine was fitted on a sample of {MOST_FITTED:,} gold labels, which is its limit."
            )
        return notes

    def labelled(self, rows: np.ndarray) -> np.ndarray:
        return rows[self.gold[rows] != NO_GOLD]

    def fit(self, features: Features, rows: np.ndarray, blocks: Weights) -> Machine:
        """A machine that knows the gold of `rows` only. Its probabilities are not calibrated."""
        rows = self._within_limit(rows)
        return Problem(features, rows, blocks).solve(
            self.gold[rows], len(self.task.classes), self.settings.cost
        )

    def fit_calibrated(
        self, features: Features, rows: np.ndarray, blocks: Weights
    ) -> tuple[Machine, np.ndarray]:
        """The same, calibrated by cross-validation within `rows`; and their held-out probabilities."""
        fitted = self._within_limit(rows)
        problem, classes = Problem(features, fitted, blocks), len(self.task.classes)
        known = np.flatnonzero(self.gold[rows] != NO_GOLD)
        folds = make_folds([self.examples[row] for row in rows], known, INNER_FOLDS, self.seed)
        own = np.zeros((len(rows), classes))
        for fold in range(len(folds.names)):
            part = folds.of[np.searchsorted(rows, fitted)] != fold
            inner = problem.solve(self.gold[fitted], classes, self.settings.cost, part)
            own[folds.of == fold] = inner.decide(features, rows[folds.of == fold])
        # The paper's machine, whose blocks have no weights, judges each mention by itself.
        near = features.neighbours[rows][:, rows] @ own * any(blocks.values())
        sharpness = calibrate(own[known], near[known], self.gold[rows][known])
        machine = problem.solve(self.gold[fitted], classes, self.settings.cost)
        return replace(machine, sharpness=sharpness), probabilities(own, near, sharpness)

    def _within_limit(self, rows: np.ndarray) -> np.ndarray:
        return np.sort(np.random.default_rng(self.seed).permutation(self.labelled(rows))[:MOST_FITTED])

    def _senses(self, rows: np.ndarray) -> Counter[str]:
        return Counter(sense for row in rows if (sense := self.examples[row].mention.gold))

    def _supplied_split(self) -> Trial | None:
        splits = np.array([example.conversation.split or "train" for example in self.examples])
        trial = Trial("Test", self.rows[splits == "train"], self.rows[splits == "test"])
        try:
            check_counts(self._senses(trial.train), self.settings.task)
        except InputError:
            return None
        self.protocol = "Trained on the train split and measured on the test split."
        return trial if len(self.labelled(trial.test)) else None

    def _cross_validation(self) -> Iterator[Trial]:
        folds = make_folds(self.examples, self.labelled(self.rows), self.settings.folds, self.seed)
        if len(folds.names) < 2:
            raise InputError("All the gold labels are in one utterance, so none can be held out for testing.")
        self.protocol = f"Measured out of fold, in {len(folds.names)} folds by {folds.unit}."
        for fold, name in enumerate(folds.names):
            yield Trial(name, self.rows[folds.of != fold], self.rows[folds.of == fold])
