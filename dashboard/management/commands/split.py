from typing import Any

from django.core.management.base import CommandParser

from annotation import splits
from annotation.access import corpus_named
from dashboard.management.base import DeixisCommand


class Command(DeixisCommand):
    help = (
        "Show a corpus's train, dev and test parts. With --by, draw them anew or go back to those supplied."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        parser.add_argument("--by", choices=splits.WAYS)
        parser.add_argument("--seed", type=int, default=0, metavar="N")
        for part in "dev", "test":
            parser.add_argument(f"--{part}", type=float, default=0.1, metavar="SHARE", help="0.1 by default")

    def run(self, **options: Any) -> dict[str, Any]:
        corpus = corpus_named(options["corpus"])
        if options["by"]:
            splits.assign(None, corpus, options["by"], options["seed"], options["dev"], options["test"])
        return splits.describe(corpus)

    def show(self, result: dict[str, Any]) -> None:
        rows = [[part["split"] or "none", *list(part.values())[1:]] for part in result["parts"]]
        self.table(("split", "conversations", "utterances", "mentions"), rows)
        self.stdout.write(f"Groups in more than one split: {result['divided_groups']:,}")
        self.stdout.write(f"Conversations with a copy in another split: {result['duplicated']:,}")
        for copies in result["duplicates"]:
            self.stdout.write("  " + " = ".join(f"{copy['key']} ({copy['split']})" for copy in copies))
