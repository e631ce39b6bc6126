from argparse import ArgumentParser
from typing import Any

from dashboard.management.base import DeixisCommand
from worker.jobs import cancel, job_numbered


class Command(DeixisCommand):
    help = "Cancel a job, and the jobs that it started."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=int, help="its id, from `deixis jobs`")

    def run(self, **options: Any) -> dict[str, Any]:
        job = job_numbered(options["job"])
        cancel(None, job)
        return {"id": job.pk, "state": job.state}

    def show(self, result: dict[str, Any]) -> None:
        self.stdout.write(f"Job {result['id']} is cancelled.")
