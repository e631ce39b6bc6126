from typing import Any

from django.core.management.base import CommandParser

from dashboard.management.base import DeixisCommand
from dashboard.management.mentions import bracketed, probability
from worker import misjudged
from worker.runs import get_run


class Command(DeixisCommand):
    help = "List the gold labels that a classifier contradicted while they were held out, the surest first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", type=int, help="the id of a classifier's run")
        parser.add_argument(
            "--min-confidence",
            type=probability,
            default=misjudged.CONFIDENT,
            metavar="P",
            help="default: %(default)s; 0 gives every error",
        )
        parser.add_argument("--send", action="store_true", help="send them to adjudication")

    def run(self, **options: Any) -> Any:
        from dashboard.api.classifying import MisjudgedSerializer

        run, least = get_run(None, options["run"]), options["min_confidence"]
        if options["send"]:
            return {"sent": misjudged.send_to_adjudication(None, run, min_confidence=least)}
        cases = misjudged.in_context(run.corpus, misjudged.of_run(run, least))
        return MisjudgedSerializer(cases, many=True).data

    def show(self, result: Any) -> None:
        if isinstance(result, dict):
            self.stdout.write(f"Mentions sent to adjudication: {result['sent']:,}.")
        elif result:
            self.table(("Mention", "Gold", "Predicted", "Text"), map(_row, result))
        else:
            self.stdout.write("It contradicts no gold label so surely.")


def _row(case: dict[str, Any]) -> tuple[object, ...]:
    predicted = f"{case['label']} {case['probability']:.2f}"
    return case["mention"], case["gold"], predicted, bracketed(case["utterance"]["text"], case)
