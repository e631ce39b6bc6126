from worker.foreground import run_here
from worker.models import Job


def run_queued():
    """Do a worker's work in this process: every queued job, to its end. Returns the jobs."""
    jobs = list(Job.objects.filter(state="queued", parent=None))
    for job in jobs:
        run_here(job)
    return jobs
