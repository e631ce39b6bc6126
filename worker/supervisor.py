"""Watches one attempt from outside its process: heartbeats for it, and stops it when it must stop."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

from django.conf import settings
from django.db import Error, connection
from django.db.models.functions import Now

from worker import states
from worker.models import Job

OUTPUT_BYTES = 20_000


class JobProcess:
    """worker/process.py, with whatever processes it starts."""

    def __init__(self) -> None:
        self.output = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-X", "faulthandler", "-m", "worker.process"],
            stdin=subprocess.PIPE,
            stdout=self.output,
            stderr=self.output,
            bufsize=0,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,
        )

    def begin(self, job: Job) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError):  # it has died already, as the caller will find
            self.process.stdin.write(f"{job.pk} {job.attempt}\n".encode())

    def exits_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        return self.process.returncode is not None

    def kill(self) -> str:
        """Returns the end of what it printed."""
        assert self.process.stdin
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        with self.process.stdin, self.output:
            self.output.seek(max(0, self.output.seek(0, os.SEEK_END) - OUTPUT_BYTES))
            return self.output.read().decode(errors="replace")


def supervise(job: Job, child: JobProcess, stopping: threading.Event) -> None:
    try:
        child.begin(job)
        while not child.exits_within(settings.DEIXIS_HEARTBEAT_SECONDS):
            if stopping.is_set() or not _beat(job):
                break
    finally:
        output = child.kill()
    # If the database is away now, the heartbeat goes stale and a sweeper does what follows.
    connection.close_if_unusable_or_obsolete()
    mine = Job.objects.filter(pk=job.pk, attempt=job.attempt)
    if output:
        mine.update(log=states.logged(output))
    if stopping.is_set():
        states.requeue(states.held(job), "Its worker was stopped. Waiting to carry on.")
    else:
        states.bury(states.held(job), _cause(child.process.returncode))
    states.tidy(job.pk)
    mine.update(heartbeat_at=None)


def _beat(job: Job) -> bool:
    try:
        return bool(states.held(job).update(heartbeat_at=Now()))
    except Error:  # the database is restarting, and the job may well outlast that
        connection.close()
        return True


def _cause(status: int) -> str:
    if status == -signal.SIGKILL:
        return "The job's process was killed, which usually means that it ran out of memory."
    ending = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"The job's process ended unexpectedly ({ending})."
