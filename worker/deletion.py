"""Deleting a corpus. It is gone for everyone at once; a job then removes its rows."""

from contextlib import suppress
from typing import Any

from annotation.access import Actor, Right, require
from annotation.models import Corpus, Label, Recording
from modeling.errors import InputError
from worker import jobs, runs
from worker.kinds import Kind
from worker.kinds.deleting import DELETE
from worker.models.job import UNFINISHED


def what_goes(corpus: Corpus) -> dict[str, int]:
    counts = {
        "conversations": corpus.conversation_count,
        "utterances": corpus.utterance_count,
        "labels, with their history": Label.objects.filter(annotator__corpus=corpus).count(),
        "trained runs, with their models and results": corpus.runs.count(),
        "sets of predictions": corpus.prediction_sets.filter(ready=True).count(),
        "recordings": Recording.objects.filter(conversation__corpus=corpus).count(),
        "team members' access": corpus.memberships.count(),
        "unfinished jobs": corpus.jobs.filter(state__in=UNFINISHED).count(),
    }
    return {what: count for what, count in counts.items() if count}


def hide(actor: Actor, corpus: Corpus, confirmation: str) -> tuple[Actor, Kind, None, dict[str, Any], str]:
    """Returns the arguments that start the job, in a worker or in the foreground."""
    require(actor, corpus, Right.MANAGE)
    if confirmation.strip() != corpus.name:
        raise InputError(f"To delete the corpus, give its name: {corpus.name}")
    for job in corpus.jobs.filter(state__in=UNFINISHED, parent=None):
        with suppress(InputError):  # it has just ended
            jobs.cancel(None, job)
    runs.delete_all(corpus)
    Corpus.objects.filter(pk=corpus.pk).update(visible=False)
    return actor, DELETE, None, {"corpus": corpus.pk, "name": corpus.name}, f"Delete {corpus.name}"
