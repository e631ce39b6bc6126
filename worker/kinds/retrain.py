"""Training the classifier that orders the labelling queue and makes its suggestions."""

import random
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from django.db.models import Count
from django.db.models.lookups import LessThan

from annotation import predictions, stored
from annotation.models import Corpus, PredictionSet
from annotation.places import filled
from annotation.plans import people_wanted, plan_of, planned
from modeling.errors import InputError
from worker import prediction_sets
from worker.kinds import Kind
from worker.models import Job

if TYPE_CHECKING:
    from worker.attempt import Attempt

# These keep the job to seconds on any corpus.
LESSON = 4_000  # gold labels to learn from
POOL = 10_000  # mentions to judge: the next without gold, and as many that want another person's label


def retrain(attempt: Attempt) -> dict[str, Any] | None:
    from modeling.you.uncertainty import judge

    corpus, plan, lesson = attempt.corpus, plan_of(attempt.corpus), _lesson(attempt.corpus)
    mentions = planned(plan).order_by("pk").values_list("conversation", flat=True)
    begun = mentions.exclude(gold="").filter(LessThan(filled(plan), people_wanted(plan)))
    waiting = {*mentions.filter(gold="")[:POOL], *begun[:POOL]} - lesson
    labelled = list(stored.conversations(corpus, corpus.conversations.filter(pk__in=lesson)))
    others = stored.conversations(corpus, corpus.conversations.filter(pk__in=waiting))
    attempt.progress(0.1, "Training and judging mentions")
    try:
        judged = judge(labelled, others)
    except InputError as error:  # early on this is to be expected, and no failure
        return {"summary": f"Not trained yet. {error}"}
    target = PredictionSet(corpus=corpus, title="Queue", task="two-way", purpose=PredictionSet.Purpose.QUEUE)
    rows = ((each.example.mention.id or 0, each.label, each.probability) for each in judged)
    prediction_sets.write(attempt, target, rows)
    with attempt.commit() as result:
        predictions.reveal(target)
        result["summary"] = f"{sum(target.counts.values()):,} mentions were judged."
    return None


def _lesson(corpus: Corpus) -> set[int]:
    """The conversations that have gold, or a random part of them that has enough."""
    counts = sorted(corpus.mentions.exclude(gold="").values_list("conversation").annotate(Count("pk")))
    random.Random(0).shuffle(counts)
    before = accumulate((count for _, count in counts), initial=0)
    return {pk for (pk, _), total in zip(counts, before, strict=False) if total < LESSON}


def _clean_up(job: Job) -> None:
    prediction_sets.discard_unfinished(job)
    if job.corpus and (latest := predictions.queue_sets(job.corpus).first()):
        older = job.corpus.prediction_sets.filter(purpose=PredictionSet.Purpose.QUEUE, pk__lt=latest.pk)
        predictions.discard(older)


RETRAIN = Kind("retrain", "short", retrain, _clean_up)
