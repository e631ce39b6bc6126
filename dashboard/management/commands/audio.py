from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.management.base import DeixisCommand
from worker import classifiers


class Command(DeixisCommand):
    help = "Attach audio to conversations that have times, and measure the prosody of their mentions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument(
            "files", nargs="+", type=Path, metavar="FILE", help="named after their conversations"
        )
        parser.add_argument("--conversation", default="", metavar="ID", help="or, for one file, whose it is")

    def run(self, **options: Any) -> dict[str, Any]:
        corpus = corpus_named(options["corpus"])
        with ExitStack() as stack, self.progress() as progress:
            files = [File(stack.enter_context(path.open("rb"))) for path in options["files"]]
            return classifiers.attach_audio(None, corpus, files, options["conversation"], progress).result

    def show(self, result: dict[str, Any]) -> None:
        self.stdout.write(result["summary"])
