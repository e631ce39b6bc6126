"""Running a job in the process that asks for it, as `deixis train` does. No worker is needed."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.db.models.functions import Now

from annotation.access import Actor
from annotation.models import Corpus
from modeling.errors import InputError
from modeling.progress import Progress, silent
from worker import jobs, states
from worker.attempt import Attempt
from worker.kinds import Kind
from worker.models.job import UNFINISHED, Job, State
from worker.registry import process_name
from worker.report import Superseded


def run_now(
    actor: Actor,
    kind: Kind,
    corpus: Corpus | None,
    params: dict[str, Any],
    title: str,
    progress: Progress = silent,
    **fields: Any,
) -> Job:
    """Return the job once it has succeeded. If it does not, raise `InputError` with the reason."""
    mine = {"foreground": True, "worker": process_name(), "heartbeat_at": Now()}
    job = jobs.submit(actor, kind, corpus, params, title, **mine, **fields)
    try:
        run_here(job, progress)
    except KeyboardInterrupt:
        states.end_family(job, State.CANCELLED)
        for pk in Job.objects.filter(worker=job.worker, tidied=False).values_list("pk", flat=True):
            states.tidy(pk)
        raise
    if job.state != State.SUCCEEDED:
        raise InputError(job.error or f"Job {job.pk} was cancelled.")
    return job


def run_here(job: Job, progress: Progress = silent) -> None:
    """Take a queued job to its end, its children one after another."""
    while claimed := states.claim(job.pk, job.worker, job.foreground):
        attempt = Attempt(claimed, progress)
        with suppress(Superseded), reporting(attempt):
            attempt.execute()
        children = job.children.filter(state=State.QUEUED)
        for done, child in enumerate(children):
            run_here(child, _as_part(progress, child.title, done, len(children)))
        states.wake(claimed)
    states.cancel_orphans()
    states.tidy(job.pk)
    job.refresh_from_db()


def _as_part(progress: Progress, title: str, done: int, count: int) -> Progress:
    def report(fraction: float, message: str, point: Mapping[str, float] | None = None) -> None:
        progress((done + fraction) / count, f"{title}: {message}", point)

    return report


@contextmanager
def reporting(attempt: Attempt) -> Iterator[None]:
    """Store progress from a thread, so that the work never waits for the database."""
    job, done = attempt.job, threading.Event()

    def store() -> None:
        if job.foreground:  # there is no worker to do it
            Job.objects.filter(worker=job.worker, state__in=UNFINISHED).update(heartbeat_at=Now())
        changes = attempt.report.unsaved()
        attempt.report.lost = not (
            states.held(job).update(**changes) if changes else states.held(job).exists()
        )

    def keep_storing() -> None:
        while not done.wait(settings.DEIXIS_HEARTBEAT_SECONDS / 2):
            try:
                store()
            except Error:  # the database is restarting
                connection.close()
        connection.close()

    if not connection.in_atomic_block:  # else no other connection can see the job
        threading.Thread(target=keep_storing, daemon=True).start()
    try:
        yield
    finally:
        done.set()
