"""Utterances with a referential "you": where to look for action items and their owners."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.access import Actor, Right, require
from annotation.excerpts import Excerpt, excerpts
from annotation.models import Corpus, Mention, PredictionSet
from annotation.predictions import applied_sets, with_predictions
from modeling.errors import InputError

REFERENTIAL = ("referential", "singular", "plural")


@dataclass(frozen=True)
class Reference:
    id: int
    start: int
    end: int
    label: str
    probability: float | None  # None where the label is gold


@dataclass(frozen=True)
class Candidate:
    excerpt: Excerpt
    mentions: list[Reference]


def usable_sets(corpus: Corpus) -> QuerySet[PredictionSet]:
    """A classifier of singular against plural takes every mention to be referential."""
    return applied_sets(corpus).exclude(task="number")


class ActionItems:
    """Gold decides where there is any, and elsewhere a prediction set: the newest, unless one is named."""

    def __init__(
        self,
        actor: Actor,
        corpus: Corpus,
        predictions: int | None = None,
        min_confidence: float | None = None,
        speaker: str = "",
        conversation: str = "",
    ) -> None:
        require(actor, corpus, Right.SEE_LABELS)
        self.corpus = corpus
        self.set = usable_sets(corpus).filter(**({"pk": predictions} if predictions else {})).first()
        if predictions and not self.set:
            raise InputError(
                f"“{corpus.name}” has no prediction set {predictions} that tells what is referential."
            )
        given = {"utterance__speaker__iexact": speaker, "conversation__key__icontains": conversation}
        mentions = Mention._base_manager.filter(**{key: text for key, text in given.items() if text})
        referential = Q(gold__in=REFERENTIAL)
        if self.set:
            mentions = with_predictions(mentions, self.set)
            referential |= Q(gold="", predicted__in=REFERENTIAL, confidence__gte=min_confidence or 0)
        else:
            mentions = mentions.exclude(gold="")
        self._mentions = mentions.filter(referential)

    def utterance_ids(self) -> QuerySet:
        """By the first such mention of each, since DISTINCT would sort them all before giving any."""
        earlier = self._mentions.filter(utterance=OuterRef("utterance"), start__lt=OuterRef("start"))
        hidden = self.corpus.batches.filter(visible=False)
        firsts = self._mentions.filter(~Exists(earlier), corpus=self.corpus).exclude(batch__in=hidden)
        return firsts.order_by("pk").values_list("utterance", flat=True)

    def candidates(self, utterance_ids: Sequence[int]) -> list[Candidate]:
        """Of some of `utterance_ids()`."""
        references = defaultdict(list)
        fields = (
            "utterance",
            "pk",
            "start",
            "end",
            "gold",
            *(("predicted", "confidence") if self.set else ()),
        )
        rows = self._mentions.filter(utterance__in=utterance_ids).order_by("utterance_id", "start")
        for utterance, pk, start, end, gold, *predicted in rows.values_list(*fields):
            label, probability = (gold, None) if gold else predicted
            references[utterance].append(Reference(pk, start, end, label, probability))
        found = excerpts(self.corpus, utterance_ids)
        return [Candidate(found[pk], references[pk]) for pk in utterance_ids]
