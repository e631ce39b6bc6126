import shutil
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.access import corpus_named
from dashboard.api.runs import RunSerializer
from dashboard.figures import written
from dashboard.management.base import DeixisCommand
from modeling.errors import InputError
from worker import artifacts, metrics, runs, training


class Command(DeixisCommand):
    help = "List runs, newest first; or name, star, download, repeat or delete one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", nargs="?", type=int, help="a run's id")
        parser.add_argument("--corpus", help="list only this corpus's runs")
        parser.add_argument("--name", help="give the run a name")
        parser.add_argument("--star", action="store_true", default=None)
        parser.add_argument("--unstar", action="store_false", dest="star", default=None)
        parser.add_argument("--download", type=Path, metavar="FILE", help="write the run's files as a zip")
        parser.add_argument("--again", action="store_true", help="train it again, and show the new run")
        parser.add_argument("--seed", type=int, help="with --again: another seed")
        parser.add_argument("--delete", action="store_true")

    def run(self, **options: Any) -> Any:
        name, star = options["name"], options["star"]
        if options["run"] is None:
            if (
                name is not None
                or star is not None
                or any(options[key] for key in ("download", "again", "delete"))
            ):
                raise InputError("Give the id of the run, as in `deixis runs 7 --star`.")
            listed = corpus_named(options["corpus"]).runs.all() if options["corpus"] else runs.runs_for(None)
            return RunSerializer(
                runs.with_figures(listed.select_related("corpus", "snapshot")), many=True
            ).data
        run = runs.get_run(None, options["run"])
        if options["again"]:
            if options["delete"]:
                raise InputError("Give --again or --delete, not both.")
            with self.progress() as progress:
                run = training.again(None, run, options["seed"]).run_now(progress).run
        runs.update(None, run, name, star)
        if options["download"]:
            with artifacts.archive(run) as archive, options["download"].open("wb") as copy:
                shutil.copyfileobj(archive, copy)
        if options["delete"]:
            runs.delete(None, run)
            return {"deleted": run.pk}
        return RunSerializer(run).data

    def show(self, result: Any) -> None:
        if isinstance(result, list):
            rows = [
                (
                    run["id"],
                    run["title"] + " ★" * run["starred"],
                    run["corpus_name"],
                    run["seed"],
                    name,
                    written(run["metrics"][name]),
                )
                for run in result
                if (name := metrics.LISTED[run["family"]][0])
            ]
            self.table(["Run", "Name", "Corpus", "Seed", "Metric", "Value"], rows)
        elif "deleted" in result:
            self.stdout.write(f"Run {result['deleted']} is deleted.")
        else:
            self.stdout.write(
                f"{result['title']}, snapshot {result['snapshot']['digest'][:8]} of {result['corpus_name']}"
            )
            self.table(["Setting", "Value"], [*result["settings"].items(), ("seed", result["seed"])])
            self.table(
                ["Metric", "Value"], [(name, written(figure)) for name, figure in result["metrics"].items()]
            )
