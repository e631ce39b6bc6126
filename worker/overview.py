"""The workers and queues as one person may see them. Other people's jobs are counted, but not named."""

from typing import Any

from annotation.access import Actor
from worker.jobs import jobs_for
from worker.models.job import Job, Queue, State
from worker.registry import live_workers


def overview(actor: Actor) -> dict[str, list[dict[str, Any]]]:
    active = Job.objects.filter(tidied=False, foreground=False, waiting=False).defer("log", "points")
    visible = active & jobs_for(actor)
    running, named = list(active.filter(state=State.RUNNING)), list(visible.filter(state=State.RUNNING))
    workers = list(live_workers())
    return {
        "workers": [
            {
                "name": worker.name,
                "slots": worker.slots,
                "started_at": worker.started_at,
                "jobs": [job for job in named if job.worker == worker.name],
                "other_jobs": sum(job.worker == worker.name and job not in named for job in running),
            }
            for worker in workers
        ],
        "queues": [
            {
                "name": queue,
                "slots": sum(worker.slots.get(queue, 0) for worker in workers),
                "running": sum(job.queue == queue for job in running),
                "queued": active.filter(state=State.QUEUED, queue=queue).count(),
                "next": list(visible.filter(state=State.QUEUED, queue=queue)[:10]),
            }
            for queue in Queue.values
        ],
    }
