from worker.models.job import Job, Worker
from worker.models.run import Evaluation, Run, Score

__all__ = ["Evaluation", "Job", "Run", "Score", "Worker"]
