"""What the jobs that fill a prediction set share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from annotation import predictions
from annotation.models import PredictionSet
from worker.models import Application, Job, Run

if TYPE_CHECKING:
    from worker.attempt import Attempt


def write(
    attempt: Attempt, target: PredictionSet, rows: Iterable[tuple[int, str, float]], run: Run | None = None
) -> None:
    """Store `target` with its rows. It stays hidden until the job reveals it."""
    with attempt.holding():
        target.save()
        Application.objects.create(predictions=target, run=run, job=attempt.job)
    predictions.fill(target, rows, attempt.holding)


def discard_unfinished(job: Job) -> None:
    made = Application.objects.filter(job=job).values("predictions")
    predictions.discard(PredictionSet.objects.filter(pk__in=made, ready=False))
