"""Training one model. A `train` job ends in a run; a grid's `trial` keeps only its dev perplexity."""

import platform
from importlib.metadata import distributions, version
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from annotation import snapshots
from annotation.models import Snapshot
from modeling.errors import InputError
from modeling.models import Outcome, Workspace, get_model
from worker import artifacts, held_out, runs
from worker.kinds import Kind
from worker.models import Job, Run
from worker.outcomes import cache_folder, record, snapshot_for

if TYPE_CHECKING:
    from worker.attempt import Attempt

LIBRARIES = ("deixis", "torch", "numpy", "gensim", "scikit-learn", "transformers", "nltk")


def train(attempt: Attempt) -> None:
    job, params = attempt.job, attempt.params
    snapshot, outcome = _fit(attempt)
    attempt.progress(1, "Storing the model")
    if get_model(params["model"]).family == "conversation":
        held_out.set_test_aside(snapshot, params["settings"])
    installed = {name: version(name) for name in LIBRARIES if any(distributions(name=name))}
    versions = {"python": platform.python_version()} | installed
    facts = {key: params[key] for key in ("model", "settings", "seed")} | {"versions": versions}
    figures = {name: metric.figure.as_dict() for name, metric in outcome.metrics.items()}
    description = facts | {"snapshot": snapshot.digest, "metrics": figures}
    artifact, checksums = artifacts.store(attempt.scratch, job, description)
    with attempt.commit() as result:
        run = Run.objects.create(
            corpus=attempt.corpus,
            snapshot=snapshot,
            job=job,
            name=params["name"],
            family=get_model(params["model"]).family,
            artifact=artifact,
            checksums=checksums,
            curves=attempt.report.points,
            trials=params.get("trials", []),
            seconds=(timezone.now() - (job.started_at or job.created_at)).total_seconds(),
            **facts,
        )
        record(run, snapshot, outcome, from_training=True)
        result.update(run=run.pk, summary=f"{run.title} is trained.")


def trial(attempt: Attempt) -> dict[str, Any]:
    figure = _fit(attempt)[1].metrics["dev_perplexity"].figure
    if figure.value is None:
        raise InputError(f"There is no dev perplexity to choose by. {figure.reason}")
    return {"dev_perplexity": figure.value, "summary": f"Dev perplexity is {figure.value:,.1f}."}


def _fit(attempt: Attempt) -> tuple[Snapshot, Outcome]:
    model = get_model(attempt.params["model"])
    snapshot = snapshot_for(attempt, model)
    # A job that is taken up again may find a changed corpus, where its old checkpoint does not belong.
    checkpoint = attempt.checkpoint / snapshot.digest[:16]
    checkpoint.mkdir(exist_ok=True)
    workspace = Workspace(
        attempt.scratch, attempt.params["seed"], attempt.progress, cache_folder(attempt.corpus), checkpoint
    )
    settings = model.settings.parse(attempt.params["settings"])
    return snapshot, model.train(snapshots.load(snapshot), settings, workspace)


def _clean_up(job: Job) -> None:
    artifacts.discard_unused(job)
    runs.discard_unused_snapshots(job.corpus)


def _run_page(job: Job) -> str:
    run = Run.objects.filter(job=job).only("corpus").first()
    return run.get_absolute_url() if run else ""


TRAIN = Kind("train", "training", train, _clean_up, _run_page)
TRIAL = Kind("trial", "training", trial)
