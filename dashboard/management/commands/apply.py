from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.management.base import DeixisCommand
from worker import classifiers
from worker.runs import get_run


class Command(DeixisCommand):
    help = "Apply a classifier to every mention of a corpus, and store its predictions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", type=int, help="the id of a classifier's run")
        parser.add_argument("--corpus", metavar="NAME", help="default: the corpus that it was trained on")

    def run(self, **options: Any) -> dict[str, Any]:
        run = get_run(None, options["run"])
        corpus = corpus_named(options["corpus"]) if options["corpus"] else run.corpus
        with self.progress() as progress:
            result = classifiers.apply(None, run, corpus).run_now(progress).result
        return {"predictions": result["predictions"], "counts": result["counts"]}

    def show(self, result: dict[str, Any]) -> None:
        self.stdout.write(f"Stored as prediction set {result['predictions']}.")
        self.table(
            ["Label", "Mentions"], [(label, f"{count:,}") for label, count in result["counts"].items()]
        )
