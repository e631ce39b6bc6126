"""Training the classifier that orders the labelling queue and makes its suggestions."""

from typing import TYPE_CHECKING, Any

from annotation import predictions, stored
from annotation.models import PredictionSet
from annotation.plans import plan_of, planned
from modeling.errors import InputError
from worker import prediction_sets
from worker.kinds import Kind
from worker.models import Job

if TYPE_CHECKING:
    from worker.attempt import Attempt

# The next so many unlabelled mentions are judged, which keeps the job to seconds on any corpus.
POOL = 20_000


def retrain(attempt: Attempt) -> dict[str, Any] | None:
    from modeling.you.uncertainty import judge

    corpus = attempt.corpus
    with_gold = corpus.mentions.exclude(gold="").values("conversation")
    waiting = planned(plan_of(corpus)).filter(gold="").order_by("pk").values("conversation")[:POOL]
    labelled = list(stored.conversations(corpus, corpus.conversations.filter(pk__in=with_gold)))
    others = stored.conversations(
        corpus, corpus.conversations.filter(pk__in=waiting).exclude(pk__in=with_gold)
    )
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


def _clean_up(job: Job) -> None:
    prediction_sets.discard_unfinished(job)
    if job.corpus and (latest := predictions.queue_sets(job.corpus).first()):
        older = job.corpus.prediction_sets.filter(purpose=PredictionSet.Purpose.QUEUE, pk__lt=latest.pk)
        predictions.discard(older)


RETRAIN = Kind("retrain", "short", retrain, _clean_up)
