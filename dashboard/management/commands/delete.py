import sys
from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.management.base import DeixisCommand
from modeling.errors import InputError
from worker import deletion
from worker.foreground import run_now


class Command(DeixisCommand):
    help = "Delete a corpus with its labels and runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        parser.add_argument("--yes", action="store_true", help="do not ask first")

    def run(self, **options: Any) -> dict[str, str]:
        corpus = corpus_named(options["corpus"])
        confirmation = corpus.name
        if not options["yes"]:
            lines = [f"  {what}: {count:,}" for what, count in deletion.what_goes(corpus).items()]
            self.stderr.write(
                "\n".join([f"Deleting {corpus.name} removes for good:", *lines]), style_func=str
            )
            if not sys.stdin.isatty():
                raise InputError("Nothing was deleted. Add --yes to go ahead.")
            self.stderr.write("Type its name to go ahead: ", style_func=str, ending="")
            self.stderr.flush()
            confirmation = sys.stdin.readline()
        with self.progress() as progress:
            run_now(*deletion.hide(None, corpus, confirmation), progress)
        return {"deleted": corpus.name}

    def show(self, result: dict[str, str]) -> None:
        self.stdout.write(f"Deleted {result['deleted']}.")
