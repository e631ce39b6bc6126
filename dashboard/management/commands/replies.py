from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.api.reply_reports import ReplyReportSerializer
from dashboard.management.tabular import TableCommand
from dashboard.management.training import add_decoding_argument, decoding_of
from dashboard.studio import reports
from modeling.errors import InputError
from worker import reply_sets
from worker.held_out import conversation_runs


class Command(TableCommand):
    help = "Reply to a whole test set, and report the replies' length, variety, roles and “you”."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", help="the corpus's name")
        parser.add_argument("report", nargs="?", type=int, help="print this earlier report instead")
        parser.add_argument(
            "--run", type=int, action="append", default=[], help="by default the latest of each model"
        )
        parser.add_argument("--contexts", type=int, help="by default one from each test conversation")
        parser.add_argument("--classifier", type=int, metavar="RUN", help="a “you” classifier's run")
        parser.add_argument("--seed", type=int, default=0)
        add_decoding_argument(parser)
        parser.add_argument("--queue", action="store_true", help="leave it to a worker")
        self.add_table_arguments(parser, *reports.TABLES)

    def run(self, **options: Any) -> Any:
        corpus = corpus_named(options["corpus"])
        if options["report"] is None:
            runs, decoding = conversation_runs(None, corpus, options["run"]), decoding_of(options)
            asked = {key: options[key] for key in ("seed", "contexts", "classifier")}
            with self.progress() as progress:
                here = None if options["queue"] else progress
                replies = reply_sets.start_report(None, corpus, runs, decoding, here=here, **asked)
            if options["queue"]:
                self.said = f"Job {replies.job_id} is queued, to write report {replies.pk}."
                return {"job": replies.job_id, "id": replies.pk}
            self.said = f"This is report {replies.pk}."
        elif found := reply_sets.reports_of(corpus).filter(pk=options["report"]).first():
            replies = found
        else:
            raise InputError(f"“{corpus.name}” has no reply report {options['report']}.")
        if options["format"]:
            return self.export(reports.table_named(replies, options["table"]), options["format"])
        self.shown = list(reports.tables_of(replies).values())
        return ReplyReportSerializer(replies).data
