"""Starting, finding and cancelling jobs."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet

from annotation.access import Actor, Right, corpora_for, require, rights
from annotation.models import Corpus
from modeling.errors import InputError
from worker import states
from worker.kinds import Kind, all_kinds
from worker.models.job import Job, State


def submit(
    actor: Actor, kind: Kind, corpus: Corpus | None, params: dict[str, Any], title: str, **fields: Any
) -> Job:
    """Queue a job. A worker with a free slot finds the row within a fifth of a second."""
    if corpus:
        require(actor, corpus, kind.right)
    return Job.objects.create(
        kind=kind.name,
        queue=kind.queue,
        title=title,
        params=params,
        corpus=corpus,
        corpus_name=corpus.name if corpus else "",
        user=actor,
        **fields,
    )


def jobs_for(actor: Actor) -> QuerySet[Job]:
    """Logs and curves derive from labels, so an annotator sees only the jobs that they started."""
    if actor is None or actor.is_superuser:
        return Job.objects.all()
    own = Q(user=actor) & (Q(corpus=None) | Q(corpus__in=corpora_for(actor)))
    return Job.objects.filter(own | Q(corpus__in=corpora_for(actor, Right.SEE_LABELS)))


def job_numbered(number: int) -> Job:
    """The job that a command names."""
    if job := Job.objects.filter(pk=number).first():
        return job
    raise InputError(f"There is no job {number}. `deixis jobs` lists them.")


def may_cancel(actor: Actor, job: Job) -> bool:
    if actor is None or actor.is_superuser or job.user_id == actor.pk:
        return True
    return job.corpus is not None and Right.MANAGE in rights(actor, job.corpus)


def cancel(actor: Actor, job: Job) -> None:
    """Nothing of the job is stored from now on. Its worker stops the process within a second."""
    if not may_cancel(actor, job):
        raise PermissionDenied("Only whoever started a job, or an owner of its corpus, can cancel it.")
    cancelled = states.end_family(job, State.CANCELLED)
    job.refresh_from_db()
    if not cancelled and job.state != State.CANCELLED:
        raise InputError(f"Job {job.pk} has already {job.state}.")
    if job.attempt == 0:
        states.tidy(job.pk)


def result_url(job: Job) -> str:
    if job.state != State.SUCCEEDED or (job.corpus_name and not job.corpus_id):
        return ""
    return all_kinds()[job.kind].result_url(job)
