"""What the jobs that train and evaluate share: their data, and storing what they found."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings

from annotation import snapshots
from annotation.models import Corpus, Snapshot
from modeling.errors import InputError
from modeling.models import Model, Outcome
from worker.models import Evaluation, Run, Score
from worker.models.run import SUMS_TYPE

if TYPE_CHECKING:
    from worker.attempt import Attempt

logger = logging.getLogger(__name__)


def cache_folder(corpus: Corpus | None = None) -> Path:
    """For tokens, topics and embeddings. A corpus has its own, which is deleted with it."""
    folder = settings.DEIXIS_HOME / "cache" / "models" / str(corpus.pk if corpus else "files")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def snapshot_for(attempt: Attempt, model: Model) -> Snapshot:
    """The snapshot that the job names, or else its corpus as it is now."""
    if pk := attempt.params.get("snapshot"):
        snapshot = attempt.corpus.snapshots.filter(pk=pk).first()
        if not snapshot:
            raise InputError("The snapshot has been deleted with its last run.")
    else:
        attempt.progress(0, "Freezing the corpus")
        snapshot = snapshots.take(attempt.corpus, labelled=model.family == "classifier")
    logger.info("Snapshot %s has %s conversations.", snapshot, f"{snapshot.conversation_count:,}")
    return snapshot


def record(run: Run, snapshot: Snapshot, outcome: Outcome, **fields: Any) -> Evaluation:
    evaluation = Evaluation.objects.create(
        run=run, snapshot=snapshot, notes=outcome.notes, details=outcome.details, **fields
    )
    Score.objects.bulk_create(
        Score(
            evaluation=evaluation,
            name=name,
            signature=metric.signature,
            exponential=metric.exponential,
            sums=None if metric.sums is None else metric.sums.astype(SUMS_TYPE).tobytes(),
            **metric.figure.as_dict(),
        )
        for name, metric in outcome.metrics.items()
    )
    return evaluation
