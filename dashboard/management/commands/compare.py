from typing import Any

from django.core.management.base import CommandParser

from dashboard.comparison import summary
from dashboard.comparison.tables import all_tables, suffix, table_named
from dashboard.management.tabular import TableCommand
from worker.comparison import common_ground
from worker.comparison.question import VIEWS, Question, answer
from worker.evaluating import SPLITS
from worker.metrics import SCORERS


class Command(TableCommand):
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
        self.add_table_arguments(parser, "scores", "differences", "settings", "published")
        remedy = parser.add_mutually_exclusive_group()
        remedy.add_argument(
            "--evaluate", action="store_true", help="first measure on the reference's snapshot"
        )
        remedy.add_argument("--train", action="store_true", help="first train again on the reference's data")

    def run(self, **options: Any) -> Any:
        question = Question(**{name: options[name] for name in Question.__annotations__})
        if options["evaluate"] or options["train"]:
            with self.progress() as progress:
                question = common_ground.reach(answer(None, question), options["train"], progress)
        self.comparison = answer(None, question)
        if options["format"]:
            return self.export(table_named(self.comparison, options["table"]), options["format"])
        return summary.of(self.comparison)

    def show(self, result: Any) -> None:
        found = all_tables(self.comparison)
        for place, panel in enumerate(result["panels"], 1):
            if panel["why_apart"]:
                self.stdout.write(f"\nNot ranked with the above. {panel['why_apart']}\n\n")
            for name in ("perplexity", "ranking") if "ranking" in found else ("scores",):
                self.show_table(found[name + suffix(place)])
            leading = (row["metrics"].get(result["metric"], {}) for row in panel["rows"])
            if sentences := [cell["difference"]["sentence"] for cell in leading if cell.get("difference")]:
                self.stdout.write("\n".join([*sentences, panel["method"]]))
        for key, why in (
            ("other_family", "another kind of model"),
            ("unmeasured", "not evaluated on this data"),
        ):
            if result[key]:
                self.stdout.write(f"Left out, as {why}: run {', '.join(map(str, result[key]))}.")
