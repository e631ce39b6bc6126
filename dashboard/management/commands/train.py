from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.management.training import JobCommand, metrics_of, pairs
from modeling.models import all_models
from worker import training
from worker.runs import get_run


class Command(JobCommand):
    help = "Train a model on a corpus, and print its metrics. No server is needed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--model", required=True, help=", ".join(all_models()))
        self.add_training_arguments(parser)
        super().add_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        corpus, values = corpus_named(options["corpus"]), pairs(options["set"], "--set")
        rest = {key: options[key] for key in ("seed", "name", "preset")}
        return self.carry_out(
            training.request(None, corpus, options["model"], values, **rest), options["queue"]
        )

    def report(self, result: dict[str, Any]) -> dict[str, Any]:
        evaluation = get_run(None, result["run"]).evaluation
        self.tell_notes(evaluation)
        return {"run": result["run"], "metrics": metrics_of(evaluation)}
