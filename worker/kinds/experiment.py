"""Several models or seeds on one snapshot, each a child job, after a grid search if there is one.

The job is called again each time its children have all ended, and works out its stage from them.
"""

from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from django.urls import reverse

from modeling.errors import InputError
from modeling.models import get_model
from worker import grid, runs
from worker.kinds import Kind
from worker.kinds.train import TRAIN, TRIAL
from worker.models import Job, Run
from worker.outcomes import snapshot_for

if TYPE_CHECKING:
    from worker.attempt import Attempt, Child


def experiment(attempt: Attempt) -> dict[str, Any] | None:
    done = list(attempt.job.children.defer("log", "points"))
    if trained := [job for job in done if job.kind == TRAIN.name]:
        return _result(trained)
    models = {
        model.family: model for entry in attempt.params["entries"] if (model := get_model(entry["model"]))
    }
    frozen = {
        family: done[0].params["snapshot"] if done else snapshot_for(attempt, model).pk
        for family, model in models.items()
    }
    children = [
        child
        for entry in attempt.params["entries"]
        for child in _next_jobs(
            entry | {"snapshot": frozen[get_model(entry["model"]).family]}, attempt.params, done
        )
    ]
    trials = [child for child in children if child.kind is TRIAL]
    stage = f"Trying {len(trials)} settings" if trials else f"Training {len(children)} of the models"
    attempt.progress(0, stage)
    attempt.wait_for(trials or children)
    return None


def _next_jobs(entry: dict[str, Any], params: dict[str, Any], done: list[Job]) -> list[Child]:
    from worker.attempt import Child

    title, settings, seeds = get_model(entry["model"]).title, entry["settings"], entry["seeds"]
    own = [job for job in done if job.params["model"] == entry["model"]]
    trials = [
        grid.Trial(
            sizes=job.params["sizes"],
            screening=job.params["screening"],
            dev_perplexity=job.result.get("dev_perplexity"),
        )
        for job in own
    ]
    screen = params["drop_weak"] and settings.get("epochs", 1) > 1
    left, screening = grid.next_round(grid.candidates(params["grid"], settings), trials, screen)
    if not left:
        raise InputError(f"No trial of {title} finished. {own[-1].error}".strip())
    shared = {key: entry[key] for key in ("model", "name", "snapshot")}
    if len(left) == 1:
        final = shared | {"settings": settings | left[0], "trials": trials}
        return [
            Child(TRAIN, final | {"seed": seed}, f"Train {title}" + f", seed {seed}" * (len(seeds) > 1))
            for seed in seeds
        ]
    quick = settings | {"ranking": False} | ({"epochs": 1} if screening else {})
    return [
        Child(
            TRIAL,
            shared | {"settings": quick | sizes, "seed": seeds[0], "sizes": sizes, "screening": screening},
            f"{'Screen' if screening else 'Try'} {title}, {grid.written(sizes)}",
        )
        for sizes in left
    ]


def _result(trained: list[Job]) -> dict[str, Any]:
    made = [job.result["run"] for job in trained if "run" in job.result]
    if stopped := [job for job in trained if "run" not in job.result]:
        kept = f" The {len(made)} of {len(trained)} runs that finished are kept." if made else ""
        raise InputError(f"{stopped[0].title}: {stopped[0].error or 'It was cancelled.'}{kept}")
    return {
        "runs": made,
        "summary": "1 run is trained." if len(made) == 1 else f"{len(made)} runs are trained.",
    }


def _comparison(job: Job) -> str:
    wanted = [*job.params["beside"], *job.result["runs"]]
    kept = set(Run.objects.filter(pk__in=wanted).values_list("pk", flat=True))
    query = {"runs": ",".join(str(pk) for pk in wanted if pk in kept)} | (
        {"view": "paper"} if job.params["paper"] else {}
    )
    return f"{reverse('compare', args=[job.corpus_id])}?{urlencode(query, safe=',')}" if kept else ""


EXPERIMENT = Kind(
    "experiment", "short", experiment, lambda job: runs.discard_unused_snapshots(job.corpus), _comparison
)
