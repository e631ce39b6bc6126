"""Measuring trained runs again: on another corpus, another split or another snapshot."""

from typing import TYPE_CHECKING

from django.urls import reverse

from annotation import snapshots
from modeling.errors import InputError
from modeling.models import Workspace
from modeling.progress import stage
from worker import artifacts, runs
from worker.kinds import Kind
from worker.models import Evaluation, Job, Run
from worker.outcomes import cache_folder, record, snapshot_for

if TYPE_CHECKING:
    from worker.attempt import Attempt


def evaluate(attempt: Attempt) -> None:
    split, scorer = attempt.params["split"], attempt.params["scorer"]
    chosen = _still_there(attempt.params["runs"])
    snapshot = snapshot_for(attempt, chosen[0].definition)
    conversations, outcomes = snapshots.load(snapshot), []
    for done, run in enumerate(chosen):
        progress = stage(attempt.progress, done / len(chosen), (done + 1) / len(chosen))
        workspace = Workspace(artifacts.local_folder(run), run.seed, progress, cache_folder(attempt.corpus))
        outcomes.append(run.definition.evaluate(conversations, split, scorer or None, workspace))
    with attempt.commit() as result:
        pairs = zip(_still_there(attempt.params["runs"]), outcomes, strict=True)
        made = [record(run, snapshot, outcome, split=split, scorer=scorer).pk for run, outcome in pairs]
        result.update(evaluations=made, summary=f"Measured {', '.join(run.title for run in chosen)}.")


def _still_there(pks: list[int]) -> list[Run]:
    found = Run.objects.in_bulk(pks)
    if gone := [pk for pk in pks if pk not in found]:
        raise InputError(f"Run {gone[0]} has been deleted.")
    return [found[pk] for pk in pks]


def _result_page(job: Job) -> str:
    made = Evaluation.objects.filter(pk__in=job.result["evaluations"]).select_related("run").first()
    if not made:
        return ""
    wanted = [*job.params["beside"], *job.params["runs"]]
    kept = ",".join(map(str, Run.objects.filter(pk__in=wanted).values_list("pk", flat=True)))
    query = f"runs={kept}&on={made.snapshot_id}&split={made.split}" + f"&scorer={made.scorer}" * bool(
        made.scorer
    )
    if job.params["beside"] and made.run.family == "conversation":
        query += (
            "&metric=recall@1"  # runs from different data seldom share the vocabulary that perplexity needs
        )
    return f"{reverse('compare', args=[job.corpus_id])}?{query}"


EVALUATE = Kind(
    "evaluate", "training", evaluate, lambda job: runs.discard_unused_snapshots(job.corpus), _result_page
)
