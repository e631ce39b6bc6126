from typing import Any

from django.core.management.base import CommandParser

from annotation.formats.archives import sources_at
from annotation.formats.base import Reading
from annotation.importing.importer import import_files
from annotation.importing.report import Report
from dashboard.management.base import DeixisCommand
from modeling.errors import InputError

SHOWN = 5  # examples for each reason


class Command(DeixisCommand):
    help = "Import conversations and labels from files, folders and archives."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH")
        parser.add_argument("--corpus", required=True, metavar="NAME", help="made if there is none")
        parser.add_argument(
            "--format", default="", metavar="F", help="recognised from the content by default"
        )
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=HEADER",
            help="correct a table's guessed column",
        )

    def run(self, **options: Any) -> dict[str, int]:
        if any("=" not in pair for pair in options["column"]):
            raise InputError("Give a column as FIELD=HEADER, as in --column text=Message.")
        reading = Reading(options["format"], dict(pair.split("=", 1) for pair in options["column"]))
        with self.progress() as progress:
            self.report = import_files(
                None, options["corpus"], sources_at(options["paths"]), reading, progress
            )
        if reading.guessed:
            columns = ", ".join(f"{field}={header}" for field, header in reading.guessed.items())
            self.stderr.write(f"Columns: {columns}", style_func=str)
        self.list_skipped(self.report)
        if self.report.duplicated:
            warning = (
                f"Conversations with a copy in another split: {self.report.duplicated:,}. See `deixis split`."
            )
            self.stderr.write(warning, style_func=str)
        return self.report.added

    def show(self, result: dict[str, int]) -> None:
        self.stdout.write(self.report.summary)

    def list_skipped(self, report: Report) -> None:
        for reason, count in report.skipped.items():
            lines = [f"Skipped {count:,}: {reason}."]
            lines += [f"  {skip}" for skip in report.skips if skip.reason == reason][:SHOWN]
            lines += [f"  and {count - SHOWN:,} more"] if count > SHOWN else []
            self.stderr.write("\n".join(lines), style_func=str)
