from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.models import Corpus
from dashboard.backup.archive import restore
from dashboard.management.base import DeixisCommand


class Command(DeixisCommand):
    help = "Fill an empty installation from a backup. This also moves one between SQLite and PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a file from `deixis backup`")

    def run(self, **options: Any) -> dict[str, int]:
        with self.progress() as progress:
            files = restore(options["path"], progress)
        return {"corpora": Corpus.objects.count(), "files": files}

    def show(self, result: dict[str, int]) -> None:
        self.stdout.write(f"Restored. Corpora: {result['corpora']:,}. Stored files: {result['files']:,}.")
