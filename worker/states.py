"""Every change of a job's state. Each is one conditional UPDATE, so a race has exactly one winner."""

import shutil
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, Concat, Now, Right

from worker import storage
from worker.kinds import all_kinds
from worker.models.job import CORPUS_DELETED, UNFINISHED, Job, State

MAX_DEATHS = 3
LOG_CHARACTERS = 200_000


def claim(job_id: int, worker: str, foreground: bool = False) -> Job | None:
    """Begin the next attempt, unless someone else has: a duplicate message ends here."""
    with transaction.atomic():
        queued = Job.objects.filter(pk=job_id, state=State.QUEUED, foreground=foreground)
        claimed = queued.update(
            state=State.RUNNING,
            attempt=F("attempt") + 1,
            worker=worker,
            heartbeat_at=Now(),
            started_at=Coalesce("started_at", Now()),
            message="Starting",
        )
        return Job.objects.get(pk=job_id) if claimed else None


def held(job: Job) -> QuerySet[Job]:
    """The job's row while this attempt still has it, and else nothing."""
    running = Job.objects.filter(pk=job.pk, attempt=job.attempt, state=State.RUNNING, waiting=False)
    return running.exclude(CORPUS_DELETED)


def storable(text: str) -> str:
    """Without NUL or half a surrogate pair, which a database refuses."""
    return text.replace("\0", "").encode(errors="replace").decode()


def logged(text: str) -> Right:
    """The job's log with `text` added."""
    return Right(Concat("log", Value(storable(text)), output_field=TextField()), LOG_CHARACTERS)


def end(jobs: QuerySet[Job], state: State, error: str = "", **fields: Any) -> bool:
    unfinished = jobs.filter(state__in=UNFINISHED)
    return bool(unfinished.update(state=state, error=error, waiting=False, finished_at=Now(), **fields))


def end_family(job: Job, state: State, error: str = "") -> bool:
    """End a job, and cancel whatever it started."""
    with transaction.atomic():
        ended = end(Job.objects.filter(pk=job.pk), state, error)
        for child in job.children.filter(state__in=UNFINISHED):
            end_family(child, State.CANCELLED)
    return ended


def cancel_orphans() -> None:
    orphans = Job.objects.filter(CORPUS_DELETED, tidied=False, state__in=UNFINISHED)
    if orphans.exists():
        end(orphans, State.CANCELLED, "The job's corpus was deleted.")


def requeue(jobs: QuerySet[Job], message: str, **fields: Any) -> bool:
    fresh = {"waiting": False, "expected_at": None, "message": message}
    return bool(jobs.update(state=State.QUEUED, **fresh, **fields))


def bury(attempt: QuerySet[Job], cause: str) -> None:
    """The attempt vanished without a word. Try again, but not for ever."""
    died = {"deaths": F("deaths") + 1, "heartbeat_at": None, "log": logged(f"{cause}\n")}
    spent = attempt.filter(deaths__gte=MAX_DEATHS - 1)
    if not end(spent, State.FAILED, f"{cause} It was tried {MAX_DEATHS} times.", **died):
        requeue(attempt, f"{cause} Waiting to carry on.", **died)


def give_up(silent: QuerySet[Job]) -> None:
    """Act on jobs whose heartbeat has stopped."""
    with transaction.atomic():
        end(silent.filter(foreground=True), State.FAILED, "The command that was running it has gone.")
        bury(silent.filter(state=State.RUNNING, waiting=False), "The job's worker stopped answering.")
        silent.update(heartbeat_at=None)


def wake(job: Job) -> None:
    """Queue a waiting parent again if its children have all ended."""
    if not job.children.filter(state__in=UNFINISHED).exists():
        requeue(Job.objects.filter(pk=job.pk, attempt=job.attempt, waiting=True), "Collecting the results")


def tidy(job_id: int) -> None:
    """Remove what a finished job no longer needs. Call it only once its process has gone."""
    job = Job.objects.filter(pk=job_id).exclude(state__in=UNFINISHED).first()
    if not job:
        return
    end_family(job, State.CANCELLED)
    shutil.rmtree(job.folder, ignore_errors=True)
    all_kinds()[job.kind].clean_up(job)
    if job.upload:
        storage.delete_folder(job.upload)
    Job.objects.filter(pk=job.pk).update(tidied=True, heartbeat_at=None)
