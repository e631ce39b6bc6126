import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from annotation.search import Filters
from dashboard.exports import EXPORTS, export_named
from dashboard.management.base import DeixisCommand
from modeling.errors import InputError


class Command(DeixisCommand):
    help = "Write a corpus with its labels, in the exchange format unless another is named."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        parser.add_argument(
            "--format", metavar="F", help=f"{', '.join(EXPORTS)}; by the file's ending, else jsonl"
        )
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="standard output by default")

    def run(self, **options: Any) -> dict[str, str] | None:
        path = options["output"]
        by_ending = next(
            (name for name, one in EXPORTS.items() if path and path.suffix.lower() == f".{one.extension}"),
            "jsonl",
        )
        pieces = export_named(options["format"] or by_ending).write(
            None, corpus_named(options["corpus"]), Filters()
        )
        if path and str(path) != "-":
            _save(pieces, path)
            return {"file": str(path)}
        try:
            sys.stdout.buffer.writelines(pieces)
            sys.stdout.flush()
        except BrokenPipeError:  # as after `| head`; Python would complain again when it flushes at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return None

    def show(self, result: dict[str, str]) -> None:
        self.stdout.write(f"Wrote {result['file']}.")


def _save(pieces: Iterator[bytes], path: Path) -> None:
    """Written beside the file and then renamed, so that a failure leaves an older export whole."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    device = path.exists() and not path.is_file()
    draft = path if device else path.resolve().with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        if not device:
            draft.replace(path.resolve())
    finally:
        if not device:
            draft.unlink(missing_ok=True)
