"""How far raters agree on classes: observed agreement, Cohen's and Fleiss's kappa, Krippendorff's alpha."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from modeling.statistics import agreement_coefficients as coefficients
from modeling.statistics.agreement_intervals import Sample
from modeling.statistics.bootstrap import Units
from modeling.statistics.figure import Figure

_NO_OVERLAP = "No item has labels from two annotators."
_ONE_CLASS = "Every label is of one class, so chance alone explains the agreement."


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating, in order of item and then rater. A rater rates an item at most once."""

    item: np.ndarray
    rater: np.ndarray  # an index into `raters`
    choice: np.ndarray  # an index into `classes`
    conversation: np.ndarray
    utterance: np.ndarray
    raters: list[Any]
    classes: list[Any]

    @classmethod
    def of(
        cls,
        items: ArrayLike,
        raters: ArrayLike,
        classes: ArrayLike,
        conversations: ArrayLike,
        utterances: ArrayLike | None = None,
    ) -> Ratings:
        """From parallel sequences. Without `utterances`, each item is one."""
        item = np.unique(items, return_inverse=True)[1]
        rater_names, rater = np.unique(raters, return_inverse=True)
        class_names, choice = np.unique(classes, return_inverse=True)
        utterance = item if utterances is None else np.asarray(utterances)
        names = rater_names.tolist(), class_names.tolist()
        ratings = cls(item, rater, choice, np.asarray(conversations), utterance, *names)
        return ratings.where(np.lexsort((rater, item)))

    def where(self, keep: np.ndarray) -> Ratings:
        columns = ("item", "rater", "choice", "conversation", "utterance")
        return replace(self, **{name: getattr(self, name)[keep] for name in columns})

    def recoded(self, names: dict[Any, Any]) -> Ratings:
        """With classes renamed, merged and ordered as in `names`. One left out becomes a missing rating."""
        classes = list(dict.fromkeys(names.values()))
        codes = np.array([classes.index(names[name]) if name in names else -1 for name in self.classes], int)
        choice = codes[self.choice]
        return replace(self, choice=choice, classes=classes).where(choice >= 0)

    def units(self, entries: np.ndarray) -> Units:
        return Units.of(self.conversation[entries], self.utterance[entries])


@dataclass(frozen=True)
class Agreement:
    observed: Figure
    fleiss_kappa: Figure
    krippendorff_alpha: Figure


def overall(ratings: Ratings) -> Agreement:
    return overall_and_by_class(ratings)[0]


def overall_and_by_class(ratings: Ratings) -> tuple[Agreement, dict[Any, Agreement]]:
    """Over the items that two or more rated: for all classes, and for each against the rest."""
    _, first, item = np.unique(ratings.item, return_index=True, return_inverse=True)
    size = len(ratings.classes)
    counts = np.bincount(item * size + ratings.choice, minlength=len(first) * size).reshape(len(first), size)
    shared = counts.sum(axis=1) >= 2
    if not shared.any():
        undefined = Agreement(*[Figure(None, reason=_NO_OVERLAP)] * 3)
        return undefined, dict.fromkeys(ratings.classes, undefined)
    sample = Sample(coefficients.rating_sums(counts[shared]), ratings.units(first[shared]))

    def agreement(over_classes: Callable[[np.ndarray], np.ndarray], reason: str) -> Agreement:
        def of(formula: Callable[[np.ndarray], coefficients.Disagreement]) -> coefficients.Disagreement:
            observed, expected = formula(sample.totals)
            return over_classes(observed), over_classes(expected)

        with np.errstate(all="ignore"):
            by_item, by_rating = of(coefficients.fleiss), of(coefficients.krippendorff)
        return Agreement(
            sample.figure(by_item[0], np.ones_like(by_item[0]), reason),
            sample.figure(*by_item, reason),
            sample.figure(*by_rating, reason),
        )

    def against_the_rest(k: int) -> Agreement:
        # The rest, taken as one class, has the same disagreement as this one: hence twice.
        unused = "Nobody gave this class to a shared item."
        return agreement(lambda d: 2 * d[:, k], _ONE_CLASS if counts[shared, k].any() else unused)

    by_class = {name: against_the_rest(k) for k, name in enumerate(ratings.classes)}
    return agreement(lambda d: d.sum(axis=1), _ONE_CLASS), by_class


@dataclass(frozen=True)
class Pair:
    """Two raters, and their entries for the items that both rated."""

    ratings: Ratings
    raters: tuple[Any, Any]
    first: np.ndarray
    second: np.ndarray

    @property
    def n(self) -> int:
        return len(self.first)

    @cached_property
    def confusion(self) -> np.ndarray:
        """[the first rater's class, the second's]"""
        size, choice = len(self.ratings.classes), self.ratings.choice
        return np.bincount(choice[self.first] * size + choice[self.second], minlength=size**2).reshape(
            size, -1
        )

    @property
    def value(self) -> float | None:
        """Cohen's kappa without the cost of its interval."""
        if not self.n:
            return None
        rows, columns = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        observed, expected = coefficients.cohen(np.stack([rows, columns, rows - self.confusion.diagonal()]))
        return float(1 - observed.sum() / expected.sum()) if expected.sum() else None

    @property
    def kappa(self) -> Figure:
        return self._figures[0]

    @property
    def observed(self) -> Figure:
        return self._figures[1]

    @cached_property
    def _figures(self) -> tuple[Figure, Figure]:
        if not self.n:
            return (Figure(None, reason="These two have no item in common."),) * 2
        choice = self.ratings.choice
        sums = coefficients.pair_sums(choice[self.first], choice[self.second], len(self.ratings.classes))
        sample = Sample(sums, self.ratings.units(self.first))
        observed, expected = (part.sum(axis=1) for part in coefficients.cohen(sample.totals))
        return sample.figure(observed, expected, _ONE_CLASS), sample.figure(observed, np.ones_like(observed))


def pairs(ratings: Ratings) -> list[Pair]:
    """Each two raters who have an item in common, in the order of `ratings.raters`."""
    firsts, seconds = [], []
    first, gap = np.arange(len(ratings.item)), 1
    while len(first):  # an item's ratings are adjacent, so its pairs lie 1, 2, ... entries apart
        first = first[first + gap < len(ratings.item)]
        first = first[ratings.item[first] == ratings.item[first + gap]]
        firsts.append(first)
        seconds.append(first + gap)
        gap += 1
    if not firsts:
        return []
    first, second = np.concatenate(firsts), np.concatenate(seconds)
    names = ratings.raters
    code = ratings.rater[first] * len(names) + ratings.rater[second]
    order = np.lexsort((first, code))
    codes, starts = np.unique(code[order], return_index=True)
    return [
        Pair(ratings, (names[pair // len(names)], names[pair % len(names)]), first[rows], second[rows])
        for pair, rows in zip(codes, np.split(order, starts[1:]), strict=False)
    ]
