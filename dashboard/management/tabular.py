"""What the commands that print tables share."""

from collections.abc import Sequence
from typing import Any

from django.core.management.base import CommandParser

from dashboard import tables
from dashboard.management.base import DeixisCommand


class TableCommand(DeixisCommand):
    shown: Sequence[tables.Table] = ()  # without --json or --format
    said = ""  # after them

    def add_table_arguments(self, parser: CommandParser, *names: str) -> None:
        parser.add_argument("--format", choices=tables.FORMATS, help="print one table in this format")
        parser.add_argument("--table", default=names[0], help=f"with --format: {', '.join(names)}")

    def export(self, table: tables.Table, format: str) -> None:
        self.stdout.write(tables.render(table, format))

    def show(self, result: Any) -> None:
        for table in self.shown:
            self.show_table(table)
        if self.said:
            self.stdout.write(self.said)

    def show_table(self, table: tables.Table) -> None:
        self.stdout.write(table.title)
        self.table(table.header, [list(map(tables.text_of, row)) for row in table.rows])
        self.stdout.write(f"{table.note}\n\n" if table.note else "\n")
