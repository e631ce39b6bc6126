from worker.models.job import Job, Worker
from worker.models.run import Evaluation, Run, Score
from worker.models.upload import Upload

__all__ = ["Evaluation", "Job", "Run", "Score", "Upload", "Worker"]
