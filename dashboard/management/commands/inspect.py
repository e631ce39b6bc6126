from typing import Any

from django.core.management.base import CommandParser

from dashboard.api import inspection_shapes as shapes
from dashboard.figures import number
from dashboard.management.base import DeixisCommand
from dashboard.studio import inspection
from modeling.errors import InputError
from worker.held_out import conversation_runs
from worker.runs import get_run


class Command(DeixisCommand):
    help = "Look inside a conversation model. Shows its surprise at each token, ranking examples or topics."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", type=int, help="the id of a conversation model's run")
        parser.add_argument("view", choices=("surprise", "ranking", "topics"))
        parser.add_argument("--against", type=int, metavar="RUN", help="a second run")
        parser.add_argument("--conversation", default="", metavar="ID", help="a test conversation")
        parser.add_argument("--scorer", type=str.lower, default="", help="ranking: by default the run's own")
        parser.add_argument("--show", default="all", help="ranking: all, first, missed, wins or loses")
        parser.add_argument("--count", type=int, default=5, help="ranking: how many examples (default: 5)")

    def run(self, **options: Any) -> Any:
        pks = [options["run"], *filter(None, [options["against"]])]
        self.view, self.runs = options["view"], conversation_runs(None, get_run(None, pks[0]).corpus, pks)
        if self.view == "surprise":
            return shapes.SurpriseSerializer(inspection.surprise_at(self.runs, options["conversation"])).data
        if self.view == "topics":
            return shapes.TopicsSerializer(inspection.topics_at(self.runs[0], options["conversation"])).data
        from dashboard.studio.ranking import ranking_of

        if options["count"] < 1:
            raise InputError("--count must be at least 1.")
        found = ranking_of(self.runs, options["scorer"])
        examples = map(found.describe, found.select(options["show"])[: options["count"]])
        return shapes.RankingExampleSerializer(list(examples), many=True).data

    def show(self, result: Any) -> None:
        getattr(self, f"show_{self.view}")(result)

    def show_surprise(self, result: dict[str, Any]) -> None:
        def written(token: dict[str, Any]) -> str:
            bits = "/".join(f"{each:.1f}" for each in token["bits"])
            return f"{'⏎' if token['ends_turn'] else token['text']}({bits})"

        rows = [(turn["role"], " ".join(map(written, turn["tokens"]))) for turn in result["turns"]]
        self.table(["Role", "Tokens (bits of surprise)"], rows)
        for run, perplexity in zip(self.runs, result["perplexities"], strict=True):
            self.stdout.write(f"Perplexity of {run.title} on {result['conversation']}: {number(perplexity)}")

    def show_ranking(self, result: list[dict[str, Any]]) -> None:
        for example in result:
            self.stdout.write(f"\n{example['conversation']}, turn {example['cut'] + 1}")
            self.table(["Role", "Context"], [(turn["role"], turn["text"]) for turn in example["turns"]])
            rows = [
                (*(f"{rank:g}" for rank in each["ranks"]), "true" * each["true"], each["text"])
                for each in example["candidates"]
            ]
            self.table([*(f"Run {run.pk}" for run in self.runs), "", "Candidate"], rows)

    def show_topics(self, result: dict[str, Any]) -> None:
        rows = [
            (each["topic"], number(each["share"]), ", ".join(word["word"] for word in each["words"]))
            for each in result["topics"]
        ]
        self.table(["Topic", "Share", "Likeliest words"], rows)
        leading = [str(mix.index(max(mix)) + 1) for mix in result["mix"]]
        self.stdout.write(f"Leading topic after each turn of {result['conversation']}: {' '.join(leading)}")
