from typing import Any

from django.core.management.base import CommandParser

from annotation.formats.archives import sources_at
from annotation.formats.base import Reading
from annotation.importing.importer import import_files
from annotation.importing.report import Report
from dashboard.management.base import DeixisCommand

SHOWN = 5  # examples for each reason


class Command(DeixisCommand):
    help = "Import conversations and labels from files, folders and archives."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH")
        parser.add_argument("--corpus", required=True, metavar="NAME", help="made if there is none")
        parser.add_argument(
            "--format", default="", metavar="F", help="recognised from the content by default"
        )

    def run(self, **options: Any) -> dict[str, int]:
        reading = Reading(options["format"])
        with self.progress() as progress:
            self.report = import_files(
                None, options["corpus"], sources_at(options["paths"]), reading, progress
            )
        self.list_skipped(self.report)
        return self.report.added

    def show(self, result: dict[str, int]) -> None:
        self.stdout.write(self.report.summary)

    def list_skipped(self, report: Report) -> None:
        for reason, count in report.skipped.items():
            lines = [f"Skipped {count:,}: {reason}."]
            lines += [f"  {skip}" for skip in report.skips if skip.reason == reason][:SHOWN]
            lines += [f"  and {count - SHOWN:,} more"] if count > SHOWN else []
            self.stderr.write("\n".join(lines), style_func=str)
