"""Agreement in a corpus, on independent labels: no adjudication, none given with a suggestion in view."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast, Left

from annotation.access import Actor, Right, require
from annotation.annotators import with_labels
from annotation.gold import current_labels
from annotation.models import Annotator, Corpus, Label, Mention
from modeling.dialogue import SENSES, TWO_WAY
from modeling.errors import InputError
from modeling.statistics import agreement
from modeling.statistics.agreement import Agreement, Pair, Ratings
from modeling.statistics.figure import Figure

# What each sense counts as. A sense that a scope leaves out is a missing rating there.
SCOPES: dict[str, dict[str, str]] = {
    "all": {sense: sense for sense in SENSES},
    "two-way": TWO_WAY,
    **{one: {one: one} | {sense: "other" for sense in SENSES if sense != one} for one in SENSES},
}
SCOPE_TITLES: dict[str, str] = {
    "all": "All classes",
    "two-way": "Generic against referential",
    **{sense: f"{sense.capitalize()} against the rest" for sense in SENSES},
}
MOST_STRETCHES, SHORTEST_STRETCH = 8, 20
_EVERY_PAIR_UP_TO = 30  # annotators; in a crowd, most pairs never meet


@dataclass(frozen=True)
class Stretch:
    """Mentions whose last label was given in one stretch of time."""

    until: str
    krippendorff_alpha: Figure


class Report:
    def __init__(self, actor: Actor, corpus: Corpus, scope: str = "all", names: Collection[str] = ()) -> None:
        """`names` limits it to those annotators."""
        require(actor, corpus, Right.SEE_LABELS)
        if scope not in SCOPES:
            raise InputError(f"There is no scope {scope!r}. The scopes are: {', '.join(SCOPES)}.")
        self.corpus, self.scope = corpus, scope
        self.everyone = {annotator.name: annotator for annotator in with_labels(corpus)}
        self.annotators = [self.annotator(name) for name in sorted(set(names) or self.everyone)]

    def annotator(self, name: str) -> Annotator:
        if name not in self.everyone:
            raise InputError(f"Nobody named {name!r} has labelled “{self.corpus.name}”.")
        return self.everyone[name]

    @cached_property
    def _rated(self) -> tuple[Ratings, np.ndarray]:
        """The ratings, and the time of each mention's latest label."""
        time = Left(Cast("created_at", TextField()), 19)  # NumPy reads times far quicker than the ORM does
        labels = self._labels().filter(annotator__in=self.annotators)
        rows = labels.values_list(
            "mention", "annotator", "sense", "mention__conversation", "mention__utterance", time
        )
        mentions, by, senses, conversations, utterances, times = list(zip(*rows, strict=True)) or [()] * 6
        name = {annotator.pk: annotator.name for annotator in self.annotators}
        ratings = Ratings.of(mentions, [name[pk] for pk in by], senses, conversations, utterances)
        ids, item = np.unique(mentions, return_inverse=True)
        latest = np.full(len(ids), np.datetime64("NaT", "s"))
        np.fmax.at(latest, item, np.array(times, "datetime64[s]"))
        return ratings.recoded(SCOPES[self.scope]), latest

    @property
    def ratings(self) -> Ratings:
        return self._rated[0]

    @cached_property
    def _agreement(self) -> tuple[Agreement, dict[str, Agreement]]:
        return agreement.overall_and_by_class(self.ratings)

    @property
    def overall(self) -> Agreement:
        return self._agreement[0]

    @property
    def by_class(self) -> dict[str, Agreement]:
        return self._agreement[1]

    @cached_property
    def pairs(self) -> list[Pair]:
        met = {pair.raters: pair for pair in agreement.pairs(self.ratings)}
        if len(self.annotators) > _EVERY_PAIR_UP_TO:
            return list(met.values())
        nothing = np.array([], int)
        every = combinations([annotator.name for annotator in self.annotators], 2)
        return [met.get(names) or Pair(self.ratings, names, nothing, nothing) for names in every]

    def trend(self) -> list[Stretch]:
        """Alpha in equal shares of the shared mentions, oldest first. Imported labels may have no time."""
        ratings, latest = self._rated
        shared = np.bincount(ratings.item, minlength=len(latest)) >= 2
        times = np.sort(latest[shared & ~np.isnat(latest)])
        count = min(MOST_STRETCHES, len(times) // SHORTEST_STRETCH)
        ends: Any = np.unique([part[-1] for part in np.array_split(times, count)]) if count else []
        if len(ends) < 2:
            return []
        stretch = np.searchsorted(ends, latest)[ratings.item]  # no time sorts after every stretch
        return [
            Stretch(f"{end}Z", agreement.overall(ratings.where(stretch == i)).krippendorff_alpha)
            for i, end in enumerate(ends)
        ]

    def cell(self, *given: tuple[str, str]) -> QuerySet[Mention]:
        """The mentions behind a cell of a confusion matrix: each (annotator's name, class) holds for them."""
        mentions = Mention.objects.filter(corpus=self.corpus).order_by("pk")
        for name, chosen in given:
            senses = [sense for sense, counts_as in SCOPES[self.scope].items() if counts_as == chosen]
            labels = self._labels().filter(annotator=self.annotator(name), sense__in=senses)
            mentions = mentions.filter(pk__in=labels.values("mention"))
        return mentions

    def _labels(self) -> QuerySet[Label]:
        return current_labels(self.corpus).filter(assisted=False)
