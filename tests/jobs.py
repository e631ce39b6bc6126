from worker.foreground import run_here
from worker.kinds import Kind, all_kinds
from worker.models import Job


def run_queued():
    """Do a worker's work in this process: every queued job, to its end. Returns the jobs."""
    jobs = list(Job.objects.filter(state="queued", parent=None))
    for job in jobs:
        run_here(job)
    return jobs


def define(monkeypatch, run, name="example", queue="short", **hooks):
    """A kind of job that exists for this test only."""
    kind = Kind(name, queue, run, **hooks)
    monkeypatch.setitem(all_kinds(), name, kind)
    return kind
