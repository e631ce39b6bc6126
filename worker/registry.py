"""Which workers are alive."""

import os
import secrets
import socket
from datetime import timedelta
from functools import cache

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from worker.models.job import Job, Queue, State, Worker


@cache
def process_name() -> str:
    """A restarted container has the same host name and process id, so a random part is added."""
    return f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"


def renew(slots: dict[str, int]) -> None:
    if not Worker.objects.filter(name=process_name()).update(heartbeat_at=Now()):
        Worker.objects.create(name=process_name(), slots=slots, heartbeat_at=Now())
        Worker.objects.filter(heartbeat_at__lt=Now() - timedelta(days=1)).delete()


def leave() -> None:
    Worker.objects.filter(name=process_name()).delete()


def live_workers() -> QuerySet[Worker]:
    recently = Now() - timedelta(seconds=settings.DEIXIS_DEAD_AFTER_SECONDS)
    return Worker.objects.filter(heartbeat_at__gte=recently).order_by("started_at")


def unserved_queues() -> list[str]:
    served = {queue for worker in live_workers() for queue in worker.slots}
    return [queue for queue in Queue.values if queue not in served]


def unattended(job: Job) -> bool:
    """Whether the job needs a worker, and none is running that could take it."""
    if job.finished or job.foreground or not (unserved := unserved_queues()):
        return False
    if job.waiting and job.children.filter(state=State.QUEUED, queue__in=unserved).exists():
        return True
    return job.queue in unserved and not job.waiting
