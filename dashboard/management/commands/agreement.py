from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from annotation.agreement import SCOPES, Report
from dashboard import agreement, tables
from dashboard.management.tabular import TableCommand


class Command(TableCommand):
    help = "Report how far a corpus's annotators agree."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument(
            "--scope", choices=SCOPES, default="all", help="two-way is generic against referential"
        )
        parser.add_argument("--annotator", action="append", default=[], metavar="NAME", help="only these")
        parser.add_argument("--format", choices=tables.FORMATS, help="print one table in this format")
        parser.add_argument(
            "--table", choices=agreement.TABLES, default="overall", help="which, for --format"
        )

    def run(self, **options: Any) -> Any:
        report = Report(None, corpus_named(options["corpus"]), options["scope"], options["annotator"])
        if options["json"]:
            return agreement.as_json(report)
        if options["format"]:
            return tables.render(agreement.table(report, options["table"]), options["format"]).rstrip()
        return report

    def show(self, result: Report | str) -> None:
        if isinstance(result, str):
            self.stdout.write(result)
            return
        if not result.overall.observed.n:
            self.stdout.write(f"Agreement is undefined. {result.overall.observed.reason}")
            return
        for name in agreement.TABLES:
            self.show_table(agreement.table(result, name))
        if len(result.pairs) == 1:
            pair, classes = result.pairs[0], result.ratings.classes
            self.stdout.write("Confusion matrix: {} in rows, {} in columns".format(*pair.raters))
            self.table(
                ("", *classes), ((name, *row) for name, row in zip(classes, pair.confusion, strict=True))
            )
