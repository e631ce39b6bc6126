from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.api.inspection_shapes import RoleTableSerializer
from dashboard.management.tabular import TableCommand
from dashboard.studio import role_table


class Command(TableCommand):
    help = "Print the words that set each role apart. This is Table 1 of the LSTM paper, and needs no model."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", help="the corpus's name")
        parser.add_argument("--top", type=int, help="words for each role (default: 15)")
        parser.add_argument("--min-count", type=int, help="by default one token in 5,000")
        self.add_table_arguments(parser, "words", "counts")

    def run(self, **options: Any) -> Any:
        found = role_table.role_table(corpus_named(options["corpus"]), options["min_count"], options["top"])
        self.shown = [role_table.as_table(found)]
        if not options["format"]:
            return RoleTableSerializer(found).data
        return self.export(role_table.table_named(found, options["table"]), options["format"])
