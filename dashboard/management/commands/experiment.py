from collections.abc import Mapping
from typing import Any

from django.core.management import call_command
from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.management.training import JobCommand, pairs
from worker import experiments


class Command(JobCommand):
    help = "Train several models (by default the paper's four) or seeds on one snapshot, or search a grid."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_training_arguments(parser)
        parser.add_argument("--model", action="append", default=[], help="repeat it for several")
        parser.add_argument("--seeds", type=int, default=1, help="how many seeds, counting up from --seed")
        parser.add_argument(
            "--grid", action="append", default=[], metavar="KEY=A,B,…", help="sizes to search"
        )
        parser.add_argument("--paper-grid", action="store_true", help="search the paper's K, H and M")
        parser.add_argument("--drop-weak", action="store_true", help="keep the best third after one epoch")
        super().add_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        plan = experiments.Plan(
            models=[name for names in options["model"] for name in names.split(",")],
            settings=pairs(options["set"], "--set"),
            grid={key: experiments.listed(text) for key, text in pairs(options["grid"], "--grid").items()},
            **{key: options[key] for key in ("preset", "seed", "seeds", "name", "paper_grid", "drop_weak")},
        )
        self.view = "overview" if plan.models else "paper"
        return self.carry_out(
            experiments.request(None, corpus_named(options["corpus"]), plan), options["queue"]
        )

    def report(self, result: dict[str, Any]) -> dict[str, Any]:
        return {"runs": result["runs"]}

    def show(self, result: Mapping[str, Any]) -> None:
        if "runs" in result:
            self.stdout.write(f"Runs {' '.join(map(str, result['runs']))}\n\n")
            call_command("compare", *result["runs"], view=self.view, stdout=self.stdout._out)
        else:
            super().show(result)
