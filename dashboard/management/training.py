"""What the commands that train and evaluate share."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.management.base import CommandParser

from dashboard.figures import written
from dashboard.management.base import DeixisCommand
from modeling.conversation.decoding import Decoding
from modeling.errors import InputError
from modeling.settings import parameters
from worker.models import Evaluation
from worker.training import Request


def pairs(texts: Iterable[str], option: str) -> dict[str, str]:
    if wrong := [text for text in texts if "=" not in text]:
        raise InputError(f"{option} takes KEY=VALUE, not {wrong[0]!r}.")
    split = (text.partition("=") for text in texts)
    return {key.strip().lower().replace("-", "_"): value for key, _, value in split}


def add_decoding_argument(parser: CommandParser) -> None:
    names = ", ".join(parameters(Decoding))
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=names)


def decoding_of(options: Mapping[str, Any]) -> Decoding:
    return Decoding.parse(pairs(options["set"], "--set"))


def metrics_of(evaluation: Evaluation) -> dict[str, Any]:
    return {name: figure.as_dict() for name, figure in evaluation.figures.items()}


class JobCommand(DeixisCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queue", action="store_true", help="leave it to a worker, and print the job's id"
        )

    def add_training_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", help="the corpus's name")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help="a setting; see `deixis models`"
        )
        parser.add_argument("--preset", default="", help="settings to start from, such as paper")
        parser.add_argument("--name", default="", help="a name for the run")

    def carry_out(self, request: Request, queue: bool) -> dict[str, Any]:
        if queue:
            return {"job": request.queue().pk}
        with self.progress() as progress:
            return self.report(request.run_now(progress).result)

    def report(self, result: dict[str, Any]) -> dict[str, Any]:
        """What to print, from the job's result."""
        raise NotImplementedError

    def show(self, result: Mapping[str, Any]) -> None:
        if "job" in result:
            self.stdout.write(f"Job {result['job']} is queued. `deixis jobs` follows it.")
            return
        if "run" in result:
            self.stdout.write(f"Run {result['run']}")
        rows = [
            (name, written(figure), f"{figure['n']:,}")
            for name, figure in result["metrics"].items()
            if "/" not in name
        ]
        self.table(["Metric", "Value [95% interval]", "n"], rows)

    def tell_notes(self, evaluation: Evaluation) -> None:
        for note in evaluation.notes:
            self.stderr.write(note, style_func=str)
