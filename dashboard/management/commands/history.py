from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from annotation.history import revisions
from dashboard.management.base import DeixisCommand
from modeling.errors import InputError

REMARKS = ("adjudication", "unsure", "assisted", "current")


class Command(DeixisCommand):
    help = "List every label that a mention has been given, oldest first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("mention", type=int, help="its id")

    def run(self, **options: Any) -> Any:
        from dashboard.api.labels import LabelSerializer

        corpus, mention = corpus_named(options["corpus"]), options["mention"]
        if not corpus.mentions.filter(pk=mention).exists():
            raise InputError(f"“{corpus.name}” has no mention {mention}.")
        return LabelSerializer(revisions(None, corpus).filter(mention=mention), many=True).data

    def show(self, result: list[dict[str, Any]]) -> None:
        rows = (
            (
                (label["time"] or "")[:19].replace("T", " "),
                label["annotator"],
                label["label"] or "no label",
                ", ".join(remark for remark in REMARKS if label[remark]),
                label["note"],
            )
            for label in result
        )
        self.table(("When (UTC)", "Who", "Label", "Remarks", "Note"), rows)
