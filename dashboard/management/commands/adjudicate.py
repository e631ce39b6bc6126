from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from annotation.adjudication import KINDS, cases
from annotation.history import with_standing_labels
from dashboard.management.base import DeixisCommand
from dashboard.management.mentions import bracketed


class Command(DeixisCommand):
    help = "List the mentions that need a decision. `deixis label --adjudicate` saves one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("--kind", choices=KINDS, default="disputed", help="default: disputed")

    def run(self, **options: Any) -> Any:
        from dashboard.api.labels import LabelledMentionSerializer

        mentions = with_standing_labels(cases(None, corpus_named(options["corpus"]), options["kind"]))
        return LabelledMentionSerializer(mentions.iterator(1000), many=True).data

    def show(self, result: list[dict[str, Any]]) -> None:
        if not result:
            self.stdout.write("Nothing is waiting here.")
            return
        rows = (
            (each["id"], bracketed(each["text"], each), "\n".join(map(_opinion, each["labels"])))
            for each in result
        )
        self.table(("Mention", "Text", "Labels"), rows)


def _opinion(label: dict[str, Any]) -> str:
    remarks = filter(None, ("decided" * label["adjudication"], "unsure" * label["unsure"], label["note"]))
    return ", ".join((f"{label['annotator']}: {label['label']}", *remarks))
