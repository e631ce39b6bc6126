import re
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.core.management.base import CommandParser

from annotation import items, queue
from annotation.access import corpus_named
from annotation.labelling import Judgement, save_labels
from dashboard.management.base import DeixisCommand
from dashboard.management.mentions import bracketed
from modeling.errors import InputError


class Command(DeixisCommand):
    help = "Save labels in an account's name or, given none, show the next mentions in its queue."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("labels", nargs="*", metavar="MENTION=LABEL", help="an empty label withdraws")
        parser.add_argument("--user", required=True, metavar="NAME")
        parser.add_argument("--count", type=int, default=5, help="how many mentions to show")
        parser.add_argument("--adjudicate", action="store_true", help="save them as decisions")

    def run(self, **options: Any) -> Any:
        corpus = corpus_named(options["corpus"])
        user = User.objects.filter(username=options["user"]).first()
        if not user:
            raise InputError(f"There is no account named {options['user']!r}.")
        if not 1 <= options["count"] <= 500:
            raise InputError("--count must be between 1 and 500.")
        judgements = [judgement(text, options["adjudicate"]) for text in options["labels"]]
        try:
            if judgements:
                return {"stored": save_labels(user, corpus, judgements)}
            return items.items(user, corpus, queue.deal(user, corpus, options["count"]))
        except PermissionDenied as error:
            raise InputError(f"{user} lacks the role for this in “{corpus.name}”.") from error

    def show(self, result: dict[str, Any]) -> None:
        if "stored" in result:
            self.stdout.write(f"Labels saved: {result['stored']}.")
            return
        rows = {}
        for turn in (turn for passage in result["passages"] for turn in passage["turns"]):
            for mention in turn["mentions"]:
                rows[mention["id"]] = (turn["speaker"], bracketed(turn["text"], mention))
        if result["items"]:
            self.table(
                ("Mention", "Speaker", "Text"), ((item["id"], *rows[item["id"]]) for item in result["items"])
            )
        else:
            self.stdout.write("The queue is empty.")


def judgement(text: str, adjudication: bool) -> Judgement:
    match = re.fullmatch(r"([0-9]{1,18})=(.*)", text.strip())
    if not match:
        raise InputError(f"{text!r} is not MENTION=LABEL, such as 12=generic.")
    return Judgement(int(match[1]), match[2].lower() or None, adjudication=adjudication)
