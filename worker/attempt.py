"""One try at a job: what a kind's `run` function is given, and how its end is recorded."""

import errno
import logging
import shutil
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import InterfaceError, OperationalError, connection, transaction

from annotation.models import Corpus
from modeling.errors import InputError
from modeling.progress import Progress, silent
from worker import states
from worker.kinds import Kind, all_kinds
from worker.models.job import Job, State
from worker.report import Report, Superseded

logger = logging.getLogger(__name__)

DISK_FULL = "The disk is full. Free some space and start the job again."
OUT_OF_MEMORY = "The job ran out of memory. Try a smaller model or batch, or a machine with more memory."


class Child(NamedTuple):
    kind: Kind
    params: dict[str, Any]
    title: str


class Attempt:
    def __init__(self, job: Job, watcher: Progress = silent) -> None:
        self.job = job
        self.params: dict[str, Any] = job.params
        self.report = Report(job, watcher)
        self.progress: Progress = self.report.progress

    @cached_property
    def corpus(self) -> Corpus:
        assert self.job.corpus, "this job has no corpus"
        return self.job.corpus

    @cached_property
    def scratch(self) -> Path:
        """An empty folder for this attempt alone."""
        path = self.job.folder / f"scratch-{self.job.attempt}"
        for earlier in self.job.folder.glob("scratch-*"):
            if int(earlier.name.removeprefix("scratch-")) <= self.job.attempt:
                shutil.rmtree(earlier, ignore_errors=True)
        path.mkdir(parents=True)
        return path

    @cached_property
    def checkpoint(self) -> Path:
        """A folder that holds what the last attempt on this machine left in it."""
        path = self.job.folder / f"checkpoint-{self.job.attempt}"
        # Renamed, so that an earlier attempt that was only frozen cannot write into it when it wakes.
        for number in reversed(range(1, self.job.attempt)):
            with suppress(FileNotFoundError):
                return (self.job.folder / f"checkpoint-{number}").rename(path)
        path.mkdir(parents=True, exist_ok=True)
        return path

    @contextmanager
    def holding(self) -> Iterator[None]:
        """A transaction that happens only while this attempt has the job. A cancel waits for it."""
        if not connection.in_atomic_block:  # the database may have restarted during hours of training
            connection.close_if_unusable_or_obsolete()
        with transaction.atomic():
            if connection.vendor == "postgresql":  # frozen here, it must not keep the row locked for ever
                connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = '2min'")
            if not states.held(self.job).update(attempt=self.job.attempt):
                raise Superseded
            yield

    @contextmanager
    def commit(self) -> Iterator[dict[str, Any]]:
        """The transaction that makes the result visible and the job succeed. Fill the dict it yields."""
        result: dict[str, Any] = {}
        with self.holding():
            yield result
            final: dict[str, Any] = self.report.unsaved() | {"fraction": 1, "message": "", "result": result}
            states.end(Job.objects.filter(pk=self.job.pk), State.SUCCEEDED, **final)

    def wait_for(self, children: Iterable[Child]) -> None:
        """Start child jobs, then return from `run`. It is called again when they have all ended."""
        job = self.job
        shared = ("corpus_id", "corpus_name", "user_id", "foreground")
        inherited = {name: getattr(job, name) for name in shared} | {"parent": job}
        if job.foreground:
            inherited |= {"worker": job.worker, "heartbeat_at": job.heartbeat_at}
        with self.holding():
            Job.objects.bulk_create(
                Job(kind=kind.name, queue=kind.queue, params=params, title=title, **inherited)
                for kind, params, title in children
            )
            states.held(job).update(**self.report.unsaved() | {"waiting": True, "expected_at": None})

    def execute(self) -> None:
        """Run the job's kind, and record how it went."""
        with self._logging():
            try:
                if not states.held(self.job).exists():
                    raise Superseded
                result = all_kinds()[self.job.kind].run(self)
                if states.held(self.job).exists():
                    with self.commit() as stored:
                        stored.update(result or {})
            except Exception as error:
                self._fail(error)

    def _fail(self, error: Exception) -> None:
        reason = explain(error)
        if reason == DISK_FULL:  # make room to say so
            shutil.rmtree(self.job.folder, ignore_errors=True)
        elif isinstance(error, OperationalError | InterfaceError) and not self.job.foreground:
            raise error  # the database was away, which is no fault of the job: its worker queues it again
        if not isinstance(error, InputError | PermissionDenied):
            logger.error("The job failed.\n%s", states.storable("".join(traceback.format_exception(error))))
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
        states.end(states.held(self.job), State.FAILED, reason, **self.report.unsaved())

    @contextmanager
    def _logging(self) -> Iterator[None]:
        loggers = [logging.getLogger(package) for package in ("modeling", "annotation", "worker")]
        for each in loggers:
            each.setLevel(logging.INFO)
            each.addHandler(self.report)
        try:
            yield
        finally:
            for each in loggers:
                each.removeHandler(self.report)


def explain(error: Exception) -> str:
    text = states.storable(str(error))
    if isinstance(error, InputError | PermissionDenied):
        return text
    # torch reports memory, and SQLite and safetensors a full disk, only in words.
    if isinstance(error, MemoryError) or "can't allocate memory" in text or "out of memory" in text:
        return OUT_OF_MEMORY
    if getattr(error, "errno", 0) == errno.ENOSPC or "No space left" in text or "disk is full" in text:
        return DISK_FULL
    return f"{type(error).__name__}: {text[:500]}"
