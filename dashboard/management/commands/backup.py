import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from dashboard.backup.archive import back_up
from dashboard.management.base import DeixisCommand


class Command(DeixisCommand):
    help = "Write the database and all stored files to one file. Safe while Deixis is in use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", nargs="?", type=Path, default=Path(), help="a new file, or a folder")

    def run(self, **options: Any) -> dict[str, Any]:
        path = options["path"].resolve()
        if path.is_dir():
            path /= time.strftime("deixis-%Y%m%d-%H%M%S.zip")
        with self.progress() as progress:
            files = back_up(path, progress)
        return {"path": str(path), "files": files, "bytes": path.stat().st_size}

    def show(self, result: dict[str, Any]) -> None:
        self.stdout.write(f"Wrote {result['path']} ({result['bytes'] / 1e6:,.1f} MB).")
