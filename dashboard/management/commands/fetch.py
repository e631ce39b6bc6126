from typing import Any

import msgspec
from django.core.management.base import CommandParser

from annotation.formats.base import skipped_lines
from annotation.importing.report import Report
from annotation.models import Batch
from annotation.publishers import PUBLISHERS, publisher_named
from dashboard.management.base import DeixisCommand
from worker.foreground import run_now
from worker.kinds import fetching


class Command(DeixisCommand):
    help = "Download a public corpus from its publisher, and import it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("publisher", metavar="|".join(PUBLISHERS))
        parser.add_argument("--corpus", default="", metavar="NAME", help="the publisher's name by default")

    def run(self, **options: Any) -> dict[str, int]:
        publisher = publisher_named(options["publisher"])
        about = (
            f"{publisher.title}: {publisher.url}\nCredit: {publisher.credit}\nLicence: {publisher.licence}."
        )
        self.stderr.write(about, style_func=str)
        with self.progress() as progress:
            self.job = run_now(*fetching.order(None, publisher.name, options["corpus"]), progress)
        report = msgspec.convert(Batch.objects.get(pk=self.job.result["batch"]).report, Report)
        for line in skipped_lines(report.skipped, report.skips):
            self.stderr.write(line, style_func=str)
        return report.added

    def show(self, result: dict[str, int]) -> None:
        self.stdout.write(self.job.result["summary"])
