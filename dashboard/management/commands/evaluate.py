from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.management.training import JobCommand, metrics_of
from modeling.conversation.settings import SCORERS
from worker import evaluating
from worker.models import Evaluation
from worker.runs import get_run


class Command(JobCommand):
    help = "Measure a run again, on its own snapshot or on a corpus as it is now."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", type=int, help="the run's id")
        parser.add_argument("--corpus", help="a corpus's name; by default the run's own snapshot")
        parser.add_argument("--split", type=str.lower, choices=evaluating.SPLITS, default="test")
        parser.add_argument(
            "--scorer", type=str.lower, default="", help=f"{', '.join(SCORERS)}; by default the run's"
        )
        super().add_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        run = get_run(None, options["run"])
        on = corpus_named(options["corpus"]) if options["corpus"] else run.snapshot
        return self.carry_out(
            evaluating.request(None, [run], on, options["split"], options["scorer"]), options["queue"]
        )

    def report(self, result: dict[str, Any]) -> dict[str, Any]:
        evaluation = Evaluation.objects.get(pk=result["evaluations"][0])
        self.tell_notes(evaluation)
        return {"metrics": metrics_of(evaluation)}
