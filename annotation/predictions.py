"""Storing a classifier's predictions, and reading mentions by them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import islice

from django.db.models import F, FilteredRelation, Q, QuerySet

from annotation import bulk
from annotation.access import Actor, Right, require
from annotation.models import Corpus, Mention, Prediction, PredictionSet

CHUNK = 5000


def applied_sets(corpus: Corpus) -> QuerySet[PredictionSet]:
    """Newest first."""
    return corpus.prediction_sets.filter(ready=True, purpose=PredictionSet.Purpose.APPLIED)


def queue_sets(corpus: Corpus) -> QuerySet[PredictionSet]:
    return corpus.prediction_sets.filter(ready=True, purpose=PredictionSet.Purpose.QUEUE)


def with_predictions(mentions: QuerySet[Mention], chosen: PredictionSet) -> QuerySet[Mention]:
    """Adds `predicted` and `confidence`, which are null where the set has no prediction."""
    own = FilteredRelation("predictions", condition=Q(predictions__set=chosen))
    return mentions.annotate(own=own, predicted=F("own__label"), confidence=F("own__probability"))


def least_certain_first(corpus: Corpus, mentions: QuerySet[Mention]) -> QuerySet[Mention]:
    """The mentions that the queue's classifier has judged, in that order; if none, all as they were."""
    if latest := queue_sets(corpus).first():
        judged = mentions.filter(predictions__set=latest)
        ordered = judged.order_by("predictions__probability", "predictions__mention_id")
        if ordered.values_list("pk").first():
            return ordered
    return mentions


def suggestions(corpus: Corpus, mention_ids: Sequence[int]) -> dict[int, tuple[str, float]]:
    rows = Prediction.objects.filter(set__in=queue_sets(corpus)[:1], mention__in=mention_ids)
    return {pk: (label, p) for pk, label, p in rows.values_list("mention", "label", "probability")}


def fill(
    target: PredictionSet,
    rows: Iterable[tuple[int, str, float]],
    guard: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> None:
    """Write (mention id, label, probability) rows, each chunk within `guard`. `reveal` shows them."""
    turns, pending, counts = bulk.Turns(), iter(rows), Counter[str]()
    while chunk := [(target.pk, *row) for row in islice(pending, CHUNK)]:
        with turns.take(), guard():
            bulk.insert(Prediction, ["set", "mention", "label", "probability"], chunk)
        counts.update(row[2] for row in chunk)
    if counts.total() > CHUNK:
        bulk.analyse(Prediction)
    target.counts = {label: counts[label] for label in target.classes}


def reveal(target: PredictionSet) -> None:
    target.ready = True
    target.save(update_fields=["ready", "counts"])


def delete(actor: Actor, target: PredictionSet) -> None:
    require(actor, target.corpus, Right.MANAGE)
    discard(PredictionSet.objects.filter(pk=target.pk))


def discard(sets: QuerySet[PredictionSet]) -> None:
    """Hidden at once, then deleted in chunks, so that labelling carries on meanwhile."""
    turns = bulk.Turns()
    for pk in list(sets.values_list("pk", flat=True)):
        PredictionSet.objects.filter(pk=pk).update(ready=False)
        rows = Prediction.objects.filter(set=pk)
        while rows.exists():
            with turns.take():
                Prediction.objects.filter(pk__in=rows.values("pk")[: 4 * CHUNK]).delete()
        PredictionSet.objects.filter(pk=pk).delete()
