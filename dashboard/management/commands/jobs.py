from argparse import ArgumentParser
from typing import Any

from dashboard.management.base import DeixisCommand
from worker.jobs import job_numbered
from worker.models.job import Job, State
from worker.sweeper import fail_lost_commands


class Command(DeixisCommand):
    help = "List the jobs, oldest first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--state", choices=State.values)
        parser.add_argument("--log", type=int, metavar="JOB", help="print this job's log instead")

    def run(self, **options: Any) -> list[dict[str, Any]] | str:
        if options["log"] is not None:
            return job_numbered(options["log"]).log
        fail_lost_commands()
        jobs = Job.objects.defer("log", "points", "params")
        return [
            {
                "id": job.pk,
                "state": job.state,
                "attempt": job.attempt,
                "run": job.result.get("run"),
                "kind": job.kind,
                "title": job.title,
                "corpus": job.corpus_name,
                "parent": job.parent_id,
                "progress": job.fraction,
                "message": job.message,
                "error": job.error,
            }
            for job in (jobs.filter(state=options["state"]) if options["state"] else jobs)
        ]

    def show(self, result: list[dict[str, Any]] | str) -> None:
        if isinstance(result, str) or not result:
            self.stdout.write(result or "There is nothing to show.")  # type: ignore[arg-type]
            return
        self.table(["Job", "Title", "Corpus", "State", "Attempt", "Run", ""], map(_row, result))


def _row(job: dict[str, Any]) -> list[Any]:
    note = f"{job['progress']:.0%} {job['message']}" if job["state"] == State.RUNNING else job["error"]
    return [job["id"], job["title"], job["corpus"], job["state"], job["attempt"], job["run"] or "", note]
