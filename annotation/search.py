"""Finding utterances and mentions by their words, speakers, labels and predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, F, QuerySet

from annotation import full_text, predictions
from annotation.browsing import Sight
from annotation.bulk import unindexed
from annotation.models import Batch, Corpus, Mention, Prediction, PredictionSet, Utterance
from annotation.places import labels_here
from modeling.dialogue import SENSES
from modeling.errors import InputError

GOLD = (*SENSES, "any", "disputed", "unlabelled")
COUNTED = 1000  # beyond the rows in view; counting further would cost more than finding those


@dataclass(frozen=True)
class Filters:
    text: str = ""
    speaker: str = ""
    role: str = ""
    act: str = ""
    split: str = ""
    # The rest concern mentions only.
    gold: str = ""  # one of GOLD
    annotator: str = ""
    label: str = ""  # by that annotator, else by any
    marker: bool | None = None
    predictions: int | None = None  # the newest set, if none is given
    predicted: str = ""
    min_confidence: float | None = None


def utterances(corpus: Corpus, filters: Filters) -> QuerySet[Utterance]:
    """In reading order."""
    ids = _ids_of(corpus)
    if filters.split and not (filters.text.strip() or filters.speaker):  # the split narrows it most
        part = Utterance.objects.filter(conversation__in=corpus.conversations.filter(split=filters.split))
        return _spoken_as(part, corpus, replace(filters, split=""), "").order_by("conversation", "position")
    rows = _revealed(Utterance.objects.filter(pk__range=ids), corpus, "conversation__")
    rows = _spoken_as(rows, corpus, filters, "").order_by("pk")
    return full_text.narrow(rows, filters.text, ids)


def load(ids: Sequence[int]) -> list[Utterance]:
    return list(Utterance.objects.filter(pk__in=ids).select_related("conversation").order_by("pk"))


def mentions(sight: Sight, filters: Filters) -> QuerySet[Mention]:
    """In reading order, with `predicted` and `confidence` where there is a set of predictions."""
    rows: QuerySet[Mention] = sight.corpus.mentions.order_by("pk")
    if filters.text.strip():
        rows = _revealed(Mention._base_manager.order_by("pk"), sight.corpus, "")
        rows = full_text.narrow(rows, filters.text, _ids_of(sight.corpus))
    elif filters.speaker:
        rows = _revealed(Mention._base_manager.order_by("utterance", "start"), sight.corpus, "")
    rows = _labelled(_spoken_as(rows, sight.corpus, filters, "utterance__"), sight, filters)
    rows = rows if filters.marker is None else rows.filter(marker=filters.marker)
    if chosen := prediction_set(sight, filters):
        if filters.predicted and chosen.counts.get(filters.predicted, 0) < COUNTED:  # so few lead the query
            few = Prediction.objects.alias(own=unindexed("set")).filter(
                own=chosen.pk, label=filters.predicted
            )
            rows = rows.filter(pk__in=few.values("mention"))
        asked = {"predicted": filters.predicted, "confidence__gte": filters.min_confidence}
        return predictions.with_predictions(rows, chosen).filter(**_given(asked))
    return rows


def prediction_set(sight: Sight, filters: Filters) -> PredictionSet | None:
    asked = filters.predictions or filters.predicted or filters.min_confidence
    if sight.blind:
        if asked:
            raise PermissionDenied("Labelling is blind, so your role cannot see predictions.")
        return None
    chosen = predictions.applied_sets(sight.corpus).filter(**_given({"pk": filters.predictions})).first()
    if asked and not chosen:
        raise InputError("The corpus has no such predictions. Apply a classifier to it first.")
    return chosen


def _labelled(rows: QuerySet[Mention], sight: Sight, filters: Filters) -> QuerySet[Mention]:
    # Labels are far fewer than mentions, so they lead the query, unless the words must.
    rows = rows.alias(number=unindexed("pk") if filters.text.strip() else F("pk"))
    labels = sight.labels().values("mention")
    if theirs := _given({"annotator__name": filters.annotator, "sense": filters.label}):
        rows = rows.filter(number__in=labels.filter(**theirs))
    if not filters.gold:
        return rows
    if sight.blind:
        raise PermissionDenied("Labelling is blind, so your role cannot see gold labels.")
    if filters.gold == "disputed":
        return rows.filter(number__in=labels, gold="")
    if filters.gold == "unlabelled":
        return rows.filter(~Exists(labels_here()), gold="")
    return rows.exclude(gold="").filter(**({} if filters.gold == "any" else {"gold": filters.gold}))


def _spoken_as(rows: QuerySet, corpus: Corpus, filters: Filters, path: str) -> QuerySet:
    for name, counted in (filters.role, "roles"), (filters.act, "acts"):
        if name and name not in corpus.tally.get(counted, ()):
            return rows.none()
    asked = {f"{path}{name}": getattr(filters, name) for name in ("speaker", "role", "act")}
    return rows.filter(**_given(asked | {"conversation__split": filters.split}))


def _given(conditions: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in conditions.items() if value}


def _revealed(rows: QuerySet, corpus: Corpus, path: str) -> QuerySet:
    """The corpus's revealed rows, for a query that its words or speaker should lead."""
    revealed = Batch.objects.filter(corpus=corpus, visible=True).values_list("pk", flat=True)
    return rows.alias(home=unindexed(f"{path}batch")).filter(home__in=list(revealed))


def _ids_of(corpus: Corpus) -> tuple[int, int]:
    """Its first and last utterance. Those of other corpora may lie between."""
    conversations = corpus.conversations.order_by("pk").values_list("pk", flat=True)
    ids = Utterance.objects.order_by("position").values_list("pk", flat=True)
    first = ids.filter(conversation=conversations.first()).first()
    return first or 0, ids.filter(conversation=conversations.last()).last() or 0
