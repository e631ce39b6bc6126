from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from annotation.models import Corpus
from dashboard.api import study_shapes as shapes
from dashboard.management.tabular import TableCommand
from dashboard.management.training import add_decoding_argument, decoding_of
from dashboard.models import Study
from dashboard.reviews import studies
from dashboard.tables import Table
from modeling.errors import InputError
from worker import reply_sets
from worker.held_out import conversation_runs


class Command(TableCommand):
    help = "List or create blind review studies, or print one's results. Raters judge in the browser."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", help="the corpus's name")
        parser.add_argument("study", nargs="?", type=int, help="a study's id")
        parser.add_argument("--new", metavar="NAME", help="create a study; a worker writes its replies")
        parser.add_argument(
            "--rater", action="append", default=[], metavar="USER", help="repeat it for several"
        )
        parser.add_argument(
            "--run", type=int, action="append", default=[], help="by default the latest of each model"
        )
        parser.add_argument("--contexts", type=int, default=studies.CONTEXTS, help="for “which is better?”")
        parser.add_argument(
            "--role-contexts", type=int, default=studies.ROLE_CONTEXTS, help="for “which role?”"
        )
        parser.add_argument(
            "--conversation", action="append", default=[], metavar="ID", help="draw from these"
        )
        parser.add_argument(
            "--no-control", action="store_false", dest="control", help="leave out the true turn"
        )
        add_decoding_argument(parser)
        parser.add_argument("--close", action="store_true")
        parser.add_argument("--delete", action="store_true")
        self.add_table_arguments(parser, *studies.TABLES)

    def run(self, **options: Any) -> Any:
        corpus = corpus_named(options["corpus"])
        found = studies.studies_for(None, corpus)
        if options["new"] is not None:
            return self.listed([self.create(corpus, options)])[0]
        if options["study"] is None:
            if any(options[key] for key in ("rater", "close", "delete", "format")):
                raise InputError("Give the id of a study, or --new NAME.")
            return self.listed(list(found))
        if not (study := found.filter(pk=options["study"]).first()):
            raise InputError(f"“{corpus.name}” has no study {options['study']}.")
        if options["delete"]:
            reply_sets.delete(None, study.replies)
            self.said = f"Study {study.pk} is deleted."
            return {"deleted": study.pk}
        if options["rater"]:
            studies.add_raters(None, study, options["rater"])
        if options["close"]:
            studies.close(None, study)
        # Whoever adds a rater may be one, and must not be shown the results.
        return self.listed([study])[0] if options["rater"] else self.results(study, options)

    def create(self, corpus: Corpus, options: dict[str, Any]) -> Study:
        runs = conversation_runs(None, corpus, options["run"])
        asked = {key: options[key] for key in ("contexts", "role_contexts", "control")}
        asked |= {"decoding": decoding_of(options), "conversations": options["conversation"]}
        return studies.create(None, corpus, options["new"], runs, options["rater"], **asked)

    def listed(self, found: list[Study]) -> Any:
        records = shapes.StudySerializer(found, many=True).data
        rows: list[list[Any]] = [
            [
                *(str(study.pk), study.name, study.state, study.question_count),
                ", ".join(f"{rater['name']} {rater['answered']:,}" for rater in record["raters"]),
            ]
            for study, record in zip(found, records, strict=True)
        ]
        self.shown = [Table("Studies", ["Study", "Name", "State", "Questions", "Answered"], rows)]
        return records

    def results(self, study: Study, options: dict[str, Any]) -> Any:
        from dashboard.reviews.results import results_of
        from dashboard.reviews.tables import table_named, tables_of

        if options["format"]:
            return self.export(table_named(study, options["table"]), options["format"])
        results = results_of(study)
        self.shown = list(tables_of(study, results).values())
        return shapes.StudyResultsSerializer(results).data
