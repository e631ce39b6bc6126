"""Chores that every worker repeats. Each is harmless when several workers do it at once."""

import shutil
import time
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models.functions import Now
from django.utils import timezone

from worker import states
from worker.models.job import UNFINISHED, Job, State


class DeathWatch:
    """Finds attempts whose heartbeat has stopped.

    Silence counts only while this watch is itself awake and can read the database. So a laptop's
    sleep or a database's restart, which silence every heartbeat, kill nothing.
    """

    def __init__(self) -> None:
        self.silence: dict[tuple[int, datetime], float] = {}
        self.looked = time.monotonic()

    def __call__(self) -> None:
        now = time.monotonic()
        awake, self.looked = min(now - self.looked, 2 * settings.DEIXIS_HEARTBEAT_SECONDS), now
        before, self.silence = self.silence, {}
        beats = Job.objects.filter(tidied=False).exclude(heartbeat_at=None).values_list("pk", "heartbeat_at")
        self.silence = {(pk, at): before.get((pk, at), -awake) + awake for pk, at in beats if at}
        for (pk, at), seconds in self.silence.items():
            if seconds >= settings.DEIXIS_DEAD_AFTER_SECONDS:
                states.give_up(Job.objects.filter(pk=pk, heartbeat_at__lt=at + timedelta(milliseconds=1)))


def mind_parents() -> None:
    """A waiting parent shows its children's progress, and is queued again when they have ended."""
    for parent in Job.objects.filter(tidied=False, waiting=True).only("attempt", "fraction", "foreground"):
        children = list(parent.children.only("parent", "state", "fraction", "started_at"))
        ended = sum(child.finished for child in children)
        if ended == len(children):
            if not parent.foreground:
                states.wake(parent)
            continue
        fraction = sum(1 if child.finished else child.fraction for child in children) / len(children)
        now = timezone.now()
        began = min((child.started_at for child in children if child.started_at), default=now)
        Job.objects.filter(pk=parent.pk, waiting=True).update(
            fraction=fraction,
            message=f"{ended} of {len(children)} jobs have ended",
            expected_at=began + (now - began) / fraction if fraction > 0.05 else None,
        )


class Tidier:
    """Clears up after the jobs that ended with no worker watching."""

    def __init__(self) -> None:
        self.not_before: dict[int, float] = {}

    def __call__(self) -> None:
        states.cancel_orphans()
        ended = Job.objects.filter(tidied=False, heartbeat_at=None).exclude(state__in=UNFINISHED)
        for pk in ended.values_list("pk", flat=True):
            if time.monotonic() >= self.not_before.get(pk, 0):
                self.not_before[pk] = time.monotonic() + 60  # one that fails must not hold up the rest
                states.tidy(pk)
                del self.not_before[pk]


def clear_folders() -> None:
    """Remove this machine's checkpoints of jobs that were finished on another."""
    folders = set((settings.DEIXIS_HOME / "work").glob("*"))
    for folder in folders - {job.folder for job in Job.objects.filter(tidied=False).only("created_at")}:
        shutil.rmtree(folder, ignore_errors=True)


def next_jobs(queue: str, count: int) -> list[int]:
    queued = Job.objects.filter(tidied=False, state=State.QUEUED, queue=queue, foreground=False)
    return list(queued.values_list("pk", flat=True)[:count])


def fail_lost_commands() -> None:
    """Where no worker runs, nothing else would notice that a foreground command had been killed."""
    long_ago = Now() - timedelta(seconds=2 * settings.DEIXIS_DEAD_AFTER_SECONDS)
    silent = Job.objects.filter(tidied=False, foreground=True, heartbeat_at__lt=long_ago)
    if silent.exists():
        states.give_up(silent)
