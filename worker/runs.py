"""Finding, naming and deleting runs."""

import shutil
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404

from annotation import snapshots
from annotation.access import Actor, Right, corpora_for, require
from annotation.models import Corpus
from modeling.errors import InputError
from worker import storage
from worker.models import Evaluation, Job, Run, Score
from worker.models.job import UNFINISHED
from worker.models.run import NAME_LENGTH
from worker.outcomes import cache_folder


def runs_for(actor: Actor) -> QuerySet[Run]:
    return Run.objects.filter(corpus__in=corpora_for(actor, Right.SEE_LABELS))


def get_run(actor: Actor, pk: int, right: Right = Right.SEE_LABELS) -> Run:
    """An outsider is not told that the run exists."""
    run = (
        Run.objects.filter(corpus__in=corpora_for(actor), pk=pk).select_related("corpus", "snapshot").first()
    )
    if not run:
        raise _missing(actor, pk)
    require(actor, run.corpus, right)
    return run


def get_runs(actor: Actor, pks: Iterable[int]) -> list[Run]:
    """In the order given, each once."""
    wanted = list(dict.fromkeys(pks))
    possible = [pk for pk in wanted if 0 < pk < 2**63]
    found = runs_for(actor).select_related("corpus", "snapshot").in_bulk(possible)
    if absent := [pk for pk in wanted if pk not in found]:
        raise _missing(actor, absent[0])
    return [found[pk] for pk in wanted]


def _missing(actor: Actor, pk: int) -> Exception:
    problem = f"There is no run {pk}."
    return Http404(problem) if actor else InputError(f"{problem} `deixis runs` lists them.")


def rivals(run: Run) -> list[int]:
    """The run and the newest of each other model on its snapshot, each with its other seeds."""
    same_data = Run.objects.filter(snapshot=run.snapshot_id).only("model", "settings", "seed")
    chosen = {run.model: run.settings}
    found = {(run.model, run.seed): run.pk}
    for other in same_data[:99]:
        if chosen.setdefault(other.model, other.settings) == other.settings:
            found.setdefault((other.model, other.seed), other.pk)
    return sorted(found.values())


def evaluations_for(actor: Actor) -> QuerySet[Evaluation]:
    """An evaluation tells of two corpora: the run's, and the one it was measured on."""
    visible = corpora_for(actor, Right.SEE_LABELS)
    return Evaluation.objects.filter(run__corpus__in=visible, snapshot__corpus__in=visible)


def score_of(metric: str, field: str) -> Subquery:
    """A field of a run's own score, to sort by."""
    own = Score.objects.filter(evaluation__run=OuterRef("pk"), evaluation__from_training=True)
    return Subquery(own.filter(name=metric).values(field))


def with_figures(runs: Iterable[Run]) -> list[Run]:
    """Fetch the `evaluation.figures` of many runs in two queries."""
    by_id = {run.pk: run for run in runs}
    evaluations = {each.pk: each for each in Evaluation.objects.filter(run__in=by_id, from_training=True)}
    for evaluation in evaluations.values():
        by_id[evaluation.run_id].evaluation, evaluation.figures = evaluation, {}
    for score in Score.objects.filter(evaluation__in=evaluations).defer("sums"):
        evaluations[score.evaluation_id].figures[score.name] = score.figure
    return list(by_id.values())


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > NAME_LENGTH or any(unicodedata.category(sign) in ("Cc", "Cs") for sign in name):
        raise InputError(f"A run's name must be plain text of at most {NAME_LENGTH} characters.")
    return name


def update(actor: Actor, run: Run, name: str | None = None, starred: bool | None = None) -> None:
    require(actor, run.corpus, Right.MANAGE)
    changes: dict[str, Any] = {} if name is None else {"name": tidy_name(name)}
    changes |= {} if starred is None else {"starred": starred}
    Run.objects.filter(pk=run.pk).update(**changes)
    vars(run).update(changes)


def delete(actor: Actor, run: Run) -> None:
    """The row goes first, so that no run is ever seen without its files."""
    require(actor, run.corpus, Right.MANAGE)
    Run.objects.filter(pk=run.pk).delete()
    with suppress(OSError):
        storage.delete_folder(run.artifact)
    discard_unused_snapshots(run.corpus)


def delete_all(corpus: Corpus) -> None:
    """Remove a corpus's runs and snapshots with their files, before the corpus itself goes."""
    for run in corpus.runs.all():
        delete(None, run)
    snapshots.delete(corpus.snapshots.all())
    shutil.rmtree(cache_folder(corpus), ignore_errors=True)


def discard_unused_snapshots(corpus: Corpus | None) -> None:
    """An unfinished job may be about to use any of them."""
    if corpus and (unused := corpus.snapshots.filter(runs=None, evaluations=None)).exists():
        with transaction.atomic():
            if not Job.objects.filter(corpus=corpus, state__in=UNFINISHED).exists():
                snapshots.delete(unused)
