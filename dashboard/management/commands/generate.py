from itertools import islice
from typing import Any

from django.core.management.base import CommandParser

from annotation.formats.reader import read
from dashboard.management.base import DeixisCommand
from dashboard.management.training import add_decoding_argument, decoding_of
from dashboard.studio.replies import respond
from dashboard.studio.scenes import only_conversation, set_scene
from modeling.conversation.contexts import Context
from worker.held_out import require_conversation_model, roles_of
from worker.runs import get_run


class Command(DeixisCommand):
    help = "Write the next turn of a conversation with a trained model."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", type=int, help="the id of a conversation model's run")
        parser.add_argument(
            "--role", required=True, help="who speaks next: poster, responder, or another role"
        )
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument(
            "--context",
            metavar="FILE",
            help='one conversation, in the exchange format or as "Speaker: text" lines',
        )
        source.add_argument("--conversation", metavar="ID", help="or one of the run's test conversations")
        parser.add_argument("--cut", type=int, metavar="N", help="reply after this many turns")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--count", type=int, default=1, help="how many replies (default: 1)")
        add_decoding_argument(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        run = get_run(None, options["run"])
        require_conversation_model(run)
        if options["context"]:
            talk = only_conversation(list(islice(read(options["context"]), 2)), roles_of([run]))
            context = Context(talk, len(talk.turns) if options["cut"] is None else options["cut"])
        else:
            context = set_scene([run], options["conversation"], options["cut"]).context
        asked = options["role"], decoding_of(options), options["seed"], options["count"]
        replies = respond(run, context.turns, *asked)
        return {"responses": [{"text": reply.text} for reply in replies]}

    def show(self, result: dict[str, Any]) -> None:
        for reply in result["responses"]:
            self.stdout.write(reply["text"])
