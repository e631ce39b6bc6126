"""Applying a classifier to every mention of a corpus."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.urls import reverse

from annotation import predictions, stored
from annotation.models import PredictionSet
from modeling.errors import InputError
from worker import artifacts, prediction_sets
from worker.kinds import Kind
from worker.models import Run
from worker.outcomes import cache_folder

if TYPE_CHECKING:
    from worker.attempt import Attempt


def predict(attempt: Attempt) -> None:
    from modeling.you.classifier import Classifier

    corpus, run = attempt.corpus, Run.objects.filter(pk=attempt.params["run"]).first()
    if not run:
        raise InputError("The run has been deleted.")
    classifier = Classifier.load(artifacts.local_folder(run))
    conversations = stored.conversations(corpus, corpus.conversations.filter(mention_count__gt=0))
    # As in the paper, "you know" as a filler is no case of generic or referential.
    with_markers = "discourse" in classifier.classes

    def rows() -> Iterator[tuple[int, str, float]]:
        for done, (example, label, probability) in enumerate(
            classifier.predict(conversations, cache_folder(corpus))
        ):
            if not done % 100:
                attempt.progress(
                    done / corpus.mention_count, f"Mention {done + 1:,} of {corpus.mention_count:,}"
                )
            if example.mention.id and (with_markers or not example.mention.marker):
                yield example.mention.id, label, probability

    task, purpose = classifier.settings.task, PredictionSet.Purpose.APPLIED
    target = PredictionSet(corpus=corpus, title=run.title, task=task, purpose=purpose)
    prediction_sets.write(attempt, target, rows(), run)
    with attempt.commit() as result:
        predictions.reveal(target)
        summary = f"{sum(target.counts.values()):,} mentions were classified."
        result.update(predictions=target.pk, counts=target.counts, summary=summary)


PREDICT = Kind(
    "predict",
    "training",
    predict,
    prediction_sets.discard_unfinished,
    lambda job: reverse("predictions", args=[job.corpus_id]),
)
