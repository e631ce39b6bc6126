"""Celery. A message only says "look at job N", so losing or repeating one does no harm."""

from collections.abc import Callable

from celery import Celery
from django.conf import settings

from worker.registry import process_name

TASK = "deixis.run_job"


class Broker:
    def __init__(self, take: Callable[[int], None]) -> None:
        self.app = Celery("deixis", broker=settings.CELERY_BROKER_URL, fixups=[], set_as_current=False)
        in_memory = settings.CELERY_BROKER_URL.startswith("memory:")
        self.app.conf.update(
            # Acknowledged late, a long job would go to a second worker after Redis's visibility timeout.
            task_acks_late=False,
            task_ignore_result=True,
            task_publish_retry=False,
            worker_prefetch_multiplier=0,  # no limit: every message is run or dropped at once
            worker_enable_remote_control=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_channel_error_retry=True,
            broker_transport_options={"polling_interval": 0.05} if in_memory else {"socket_timeout": 10},
        )

        @self.app.task(name=TASK, shared=False)
        def run_job(job_id: int) -> None:
            take(job_id)

    def publish(self, job_id: int, queue: str) -> None:
        self.app.send_task(TASK, [job_id], queue=f"deixis.{queue}", ignore_result=True)

    def consume(self, queues: list[str], threads: int, on_ready: Callable[[], None]) -> None:
        self.app.set_current()
        self.app.set_default()
        self.app.WorkController(
            hostname=f"deixis@{process_name()}",
            queues=[f"deixis.{queue}" for queue in queues],
            pool_cls="threads",
            concurrency=threads,
            ready_callback=lambda consumer: on_ready(),
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
