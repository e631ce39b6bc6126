from collections.abc import Sequence
from typing import Any

import msgspec
from django.core.management.base import CommandParser

from annotation.formats.archives import Source, sources_at
from annotation.formats.base import Reading, skipped_lines
from annotation.formats.preview import preview
from annotation.importing.importer import import_files
from dashboard.management.base import DeixisCommand
from modeling.errors import InputError


class Command(DeixisCommand):
    help = "Import conversations and labels from files, folders and archives."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH")
        parser.add_argument("--corpus", metavar="NAME", help="made if there is none")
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
        parser.add_argument(
            "--preview", action="store_true", help="show how the start is read; store nothing"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        if any("=" not in pair for pair in options["column"]):
            raise InputError("Give a column as FIELD=HEADER, as in --column text=Message.")
        if options["corpus"] is None and not options["preview"]:
            raise InputError("Name the corpus to add to, or to make, with --corpus NAME.")
        reading = Reading(options["format"], dict(pair.split("=", 1) for pair in options["column"]))
        sources = sources_at(options["paths"])
        if options["preview"]:
            return self.preview(sources, reading)
        with self.progress() as progress:
            report = import_files(None, options["corpus"], sources, reading, progress)
        self.remark(*_columns(reading), *skipped_lines(report.skipped, report.skips))
        if report.duplicated:
            self.remark(
                f"Conversations with a copy in another split: {report.duplicated:,}. See `deixis split`."
            )
        self.lines = [report.summary]
        return report.added

    def preview(self, sources: Sequence[Source], reading: Reading) -> dict[str, Any]:
        seen = preview(sources, reading)
        self.remark(*_columns(reading), *skipped_lines(reading.skipped, reading.skips))
        if seen.problem:
            raise InputError(seen.problem)
        self.lines = [f"Format: {', '.join(reading.formats)}"]
        for conversation, length in zip(seen.conversations, seen.lengths, strict=True):
            self.lines.append(f"\n{conversation.id} (turns: {length:,})")
            self.lines += [f"  {turn.speaker}: {turn.text}" for turn in conversation.turns]
        shown = msgspec.to_builtins(seen.conversations)
        return {"formats": reading.formats, "columns": reading.guessed, "conversations": shown}

    def show(self, result: dict[str, Any]) -> None:
        self.stdout.write("\n".join(self.lines))

    def remark(self, *lines: str) -> None:
        for line in lines:
            self.stderr.write(line, style_func=str)


def _columns(reading: Reading) -> list[str]:
    columns = ", ".join(f"{field}={header}" for field, header in reading.guessed.items())
    return [f"Columns: {columns}"] if columns else []
