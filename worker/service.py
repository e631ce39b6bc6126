"""A running worker: Celery's consumer, a number of slots for each queue, and the sweeper's chores."""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from typing import Self

from django.conf import settings
from django.db import connection

from worker import registry, states, sweeper
from worker.models import Job
from worker.supervisor import JobProcess, supervise

logger = logging.getLogger(__name__)

FEED_SECONDS = 0.2


class Service:
    """Works from threads of this process while its `with` block lasts."""

    def __init__(self, slots: dict[str, int]) -> None:
        self.slots = slots
        self.busy: Counter[str] = Counter()
        self.change = threading.Condition()
        self.stopping = threading.Event()
        self.spare: JobProcess | None = None

    def __enter__(self) -> Self:
        registry.renew(self.slots)
        beat = settings.DEIXIS_HEARTBEAT_SECONDS
        threading.Thread(target=self._consume, daemon=True).start()
        self._repeat(self._renew, settings.DEIXIS_DEAD_AFTER_SECONDS / 5)
        self._repeat(sweeper.DeathWatch(), beat)
        self._repeat(sweeper.mind_parents, beat)
        self._repeat(sweeper.Tidier(), beat)
        self._repeat(sweeper.clear_folders, 60 * beat)
        return self

    def __exit__(self, *exception: object) -> None:
        """Running jobs go back to the queue, and later carry on from their checkpoints."""
        with self.change:
            self.stopping.set()
            if self.spare:
                self.spare.kill()
            self.change.wait_for(lambda: not self.busy.total(), timeout=15)
        registry.leave()

    def take(self, job_id: int) -> None:
        """Answer a message. One that finds no free slot is dropped: a worker that has one sends another."""
        connection.close_if_unusable_or_obsolete()
        queue = Job.objects.filter(pk=job_id).values_list("queue", flat=True).first() or ""
        with self.change:
            if self.stopping.is_set() or self.busy[queue] >= self.slots.get(queue, 0):
                return
            self.busy[queue] += 1
        try:
            if job := states.claim(job_id, registry.process_name()):
                supervise(job, self._process(), self.stopping)
        finally:
            with self.change:
                self.busy[queue] -= 1
                self.change.notify_all()

    def _process(self) -> JobProcess:
        """One process always stands ready with Django loaded, so a job starts at once."""
        with self.change:
            ready, self.spare = self.spare, None
            self._stand_by()
        return ready if ready and not ready.exits_within(0) else JobProcess()

    def _stand_by(self) -> None:
        with self.change:
            if not self.stopping.is_set() and not self.spare:
                self.spare = JobProcess()

    def _consume(self) -> None:
        from worker.broker import Broker  # Celery loads here, while the pages are already being served

        broker, listening = Broker(self.take), threading.Event()

        def feed() -> None:
            listening.wait()  # Celery imports its parts on first use, which deadlocks if two threads do it
            for queue, slots in self.slots.items():
                for job_id in sweeper.next_jobs(queue, slots - self.busy[queue]):
                    broker.publish(job_id, queue)

        def listen() -> None:
            broker.consume(list(self.slots), sum(self.slots.values()) + 1, listening.set)

        self._stand_by()
        self._repeat(feed, FEED_SECONDS)
        self._repeat(listen, FEED_SECONDS)

    def _renew(self) -> None:
        registry.renew(self.slots)

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        def loop() -> None:
            problem = ""
            while not self.stopping.wait(seconds):
                try:
                    chore()
                    problem = ""
                except Exception as error:  # the database or broker is away; it is said once
                    if problem != str(error) and not self.stopping.is_set():
                        logger.warning("The worker will keep trying: %s", problem := str(error))
                    connection.close()

        threading.Thread(target=loop, daemon=True).start()
