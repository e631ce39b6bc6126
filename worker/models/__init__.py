from worker.models.classifiers import Application, PaperReport
from worker.models.job import Job, Worker
from worker.models.replies import Prompt, ReplySet
from worker.models.run import Evaluation, Run, Score
from worker.models.upload import Upload

__all__ = [
    "Application",
    "Evaluation",
    "Job",
    "PaperReport",
    "Prompt",
    "ReplySet",
    "Run",
    "Score",
    "Upload",
    "Worker",
]
