from worker.models.job import Job, Worker

__all__ = ["Job", "Worker"]
