from itertools import chain
from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from annotation.action_items import ActionItems
from dashboard.classifiers.action_items import in_batches, lines
from dashboard.management.base import DeixisCommand
from dashboard.management.mentions import probability


class Command(DeixisCommand):
    help = "List the utterances with a referential “you”, the candidates for action items. Prints CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument(
            "--predictions", type=int, metavar="ID", help="to use where there is no gold; default: the newest"
        )
        parser.add_argument("--min-confidence", type=probability, metavar="P")
        parser.add_argument("--speaker", default="")
        parser.add_argument("--conversation", default="", metavar="TEXT", help="any part of its id")

    def run(self, **options: Any) -> Any:
        filters = {
            name: options[name] for name in ("predictions", "min_confidence", "speaker", "conversation")
        }
        items = ActionItems(None, corpus_named(options["corpus"]), **filters)
        if options["json"]:
            from dashboard.api.predictions import ActionItemSerializer

            return ActionItemSerializer(chain.from_iterable(in_batches(items)), many=True).data
        for piece in lines(items):
            self.stdout.write(piece.decode(), ending="")
        return None
