from itertools import islice
from typing import Any

from django.core.management.base import CommandParser

from annotation.formats.reader import read
from dashboard.management.base import DeixisCommand
from dashboard.management.training import pairs
from dashboard.studio.replies import respond
from dashboard.studio.scenes import only_conversation
from modeling.conversation.decoding import Decoding
from modeling.settings import parameters
from worker.held_out import require_conversation_model, roles_of
from worker.runs import get_run


class Command(DeixisCommand):
    help = "Write the next turn of a conversation with a trained model."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", type=int, help="the id of a conversation model's run")
        parser.add_argument(
            "--role", required=True, help="who speaks next: poster, responder, or another role"
        )
        parser.add_argument(
            "--context",
            required=True,
            metavar="FILE",
            help='one conversation, in the exchange format or as "Speaker: text" lines',
        )
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--count", type=int, default=1, help="how many replies (default: 1)")
        parser.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help=", ".join(parameters(Decoding))
        )

    def run(self, **options: Any) -> dict[str, Any]:
        run = get_run(None, options["run"])
        require_conversation_model(run)
        decoding = Decoding.parse(pairs(options["set"], "--set"))
        talk = only_conversation(list(islice(read(options["context"]), 2)), roles_of([run]))
        replies = respond(run, talk.turns, options["role"], decoding, options["seed"], options["count"])
        return {"responses": [{"text": reply.text} for reply in replies]}

    def show(self, result: dict[str, Any]) -> None:
        for reply in result["responses"]:
            self.stdout.write(reply["text"])
