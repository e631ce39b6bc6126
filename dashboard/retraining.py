"""Keeping the labelling queue's classifier up with the labels."""

from annotation.models import Corpus, Label
from worker import jobs
from worker.kinds.retrain import RETRAIN

NEW_LABELS = 20  # between one training and the next


def retrain_if_due(corpus: Corpus) -> None:
    earlier = corpus.jobs.filter(kind=RETRAIN.name)
    last = earlier.only("state", "params").last()
    if last and not last.finished:
        return
    newer = Label._base_manager.filter(pk__gt=last.params["after"] if last else 0, annotator__corpus=corpus)
    ids = list(newer.order_by("-pk").values_list("pk", flat=True)[:NEW_LABELS])
    if len(ids) == NEW_LABELS:
        earlier.filter(tidied=True).delete()  # or a day's labelling would bury the jobs that people started
        jobs.submit(None, RETRAIN, corpus, {"after": ids[0]}, "Retrain the queue’s classifier")
