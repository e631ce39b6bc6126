from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.classifiers.report import as_record, opened, tables
from dashboard.management.base import DeixisCommand
from dashboard.tables import render
from worker import classifiers


class Command(DeixisCommand):
    help = "Run the experiments of Gupta et al. (2007) on a corpus, and print their tables."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument(
            "--other", metavar="NAME", help="a second corpus to train and test on (section 8)"
        )
        parser.add_argument("--format", choices=["markdown", "latex"], default="markdown")

    def run(self, **options: Any) -> dict[str, Any] | str:
        corpus = corpus_named(options["corpus"])
        other = corpus_named(options["other"]) if options["other"] else None
        with self.progress() as progress:
            job = classifiers.report(None, corpus, other).run_now(progress)
        stored = corpus.paper_reports.get(pk=job.result["report"])
        if options["json"]:
            return as_record(None, stored)
        return "\n".join(render(table, options["format"]) for table in tables(opened(None, stored)).values())
