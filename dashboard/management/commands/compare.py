from typing import Any

from django.core.management.base import CommandParser

from dashboard import tables
from dashboard.comparison import summary
from dashboard.comparison.tables import all_tables, suffix, table_named
from dashboard.management.base import DeixisCommand
from worker.comparison.question import VIEWS, Question, answer
from worker.evaluating import SPLITS
from worker.metrics import SCORERS


class Command(DeixisCommand):
    help = "Compare runs, and say which differences hold."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("runs", nargs="+", type=int, metavar="RUN")
        parser.add_argument("--reference", type=int, metavar="RUN", help="by default the first row")
        parser.add_argument("--metric", default="", help="the metric to put in words, such as recall@1")
        parser.add_argument("--view", choices=VIEWS, default="overview")
        parser.add_argument("--scorer", choices=SCORERS, default="")
        parser.add_argument("--on", type=int, metavar="SNAPSHOT", help="use the evaluations on this snapshot")
        parser.add_argument("--split", choices=SPLITS, default="test")
        parser.add_argument("--seeds-apart", action="store_true", help="give each seed its own row")
        parser.add_argument("--format", choices=tables.FORMATS, help="print one table in this format")
        parser.add_argument("--table", default="scores", help="scores, differences, settings, published")

    def run(self, **options: Any) -> Any:
        self.comparison = answer(None, Question(**{name: options[name] for name in Question.__annotations__}))
        if not options["format"]:
            return summary.of(self.comparison)
        self.stdout.write(tables.render(table_named(self.comparison, options["table"]), options["format"]))
        return None

    def show(self, result: Any) -> None:
        found = all_tables(self.comparison)
        for place, panel in enumerate(result["panels"], 1):
            if panel["why_apart"]:
                self.stdout.write(f"\nNot ranked with the above. {panel['why_apart']}\n\n")
            for name in ("perplexity", "ranking") if "ranking" in found else ("scores",):
                table = found[name + suffix(place)]
                self.table(table.header, [list(map(tables.text_of, row)) for row in table.rows])
                self.stdout.write(f"\n{table.note}\n\n")
            leading = (row["metrics"].get(result["metric"], {}) for row in panel["rows"])
            if sentences := [cell["difference"]["sentence"] for cell in leading if cell.get("difference")]:
                self.stdout.write("\n".join([*sentences, panel["method"]]))
        for key, why in (
            ("other_family", "another kind of model"),
            ("unmeasured", "not evaluated on this data"),
        ):
            if result[key]:
                self.stdout.write(f"Left out, as {why}: run {', '.join(map(str, result[key]))}.")
