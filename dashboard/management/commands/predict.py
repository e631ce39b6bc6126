import csv
import json
import tempfile
from collections.abc import Iterable
from typing import IO, Any

from django.core.management.base import CommandParser

from annotation.formats.reader import read
from dashboard.classifiers.classifying import as_record
from dashboard.loaded import loaded
from dashboard.management.base import DeixisCommand
from dashboard.tables import inert
from worker.classifiers import require_predictor
from worker.outcomes import cache_folder
from worker.runs import get_run

COLUMNS = (
    "conversation",
    "turn",
    "speaker",
    "start",
    "end",
    "form",
    "label",
    "probability",
    "marker",
    "text",
)


class Command(DeixisCommand):
    help = "Classify each “you” in a file or folder of dialogue. Prints CSV, and stores nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", type=int, help="the id of a classifier's run")
        parser.add_argument("paths", nargs="+", metavar="PATH", help="in any format that can be imported")
        parser.add_argument("--format", default="", help="the input's format, if it is not recognised")

    def run(self, **options: Any) -> None:
        run = get_run(None, options["run"])
        require_predictor(run)
        conversations = read(*options["paths"], format=options["format"])
        records = map(as_record, loaded(run).predict(conversations, cache_folder()))
        # Through a file, so that memory stays bounded and yet a bad line near the end prints no half result.
        with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as draft:
            (_write_json if options["json"] else _write_csv)(records, draft)
            draft.seek(0)
            while piece := draft.read(2**20):
                self.stdout.write(piece, ending="")


def _write_json(records: Iterable[dict[str, Any]], file: IO[str]) -> None:
    file.write("[")
    file.writelines(",\n" * bool(i) + json.dumps(record) for i, record in enumerate(records))
    file.write("]\n")


def _write_csv(records: Iterable[dict[str, Any]], file: IO[str]) -> None:
    writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
    writer.writeheader()
    for record in records:
        texts = {name: inert(record[name]) for name in ("conversation", "speaker", "text")}
        writer.writerow(record | texts | {"probability": round(record["probability"], 4)})
