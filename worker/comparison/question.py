"""From what a comparison's address says to its answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.access import Actor, Right, corpora_for
from annotation.models import Snapshot
from modeling.errors import InputError
from worker import metrics
from worker.comparison.groups import Group, grouped, members
from worker.comparison.panels import Panel, panels_of
from worker.models import Run
from worker.runs import get_runs

MAX_RUNS = 100
VIEWS = ("overview", "scorers", "roles", "turns", "paper")


@dataclass(frozen=True)
class Question:
    runs: Sequence[int]
    reference: int | None = None  # a run; by default the first row
    metric: str = ""  # the one that rows are kept apart by and differences are put in words for
    view: str = "overview"
    scorer: str = ""
    on: int | None = None  # a snapshot; by default each run's own
    split: str = "test"
    seeds_apart: bool = False


@dataclass(frozen=True)
class Comparison:
    question: Question
    runs: list[Run]
    family: str
    metric: str
    scorer: str
    columns: list[str]
    measured: list[str]  # every metric that some run has
    ground: Snapshot | None
    groups: list[Group]
    panels: list[Panel]
    other_family: list[Run]  # classifiers and conversation models have no metric in common
    unmeasured: list[Run]  # not evaluated on the snapshot or split asked for


def answer(actor: Actor, question: Question) -> Comparison:
    if not 1 <= len(question.runs) <= MAX_RUNS:
        raise InputError(f"Choose from 1 to {MAX_RUNS} runs to compare.")
    chosen = get_runs(actor, question.runs)
    family = next((run for run in chosen if run.pk == question.reference), chosen[0]).family
    runs = [run for run in chosen if run.family == family]
    ground = _ground(actor, question.on)
    found = members(actor, runs, ground, question.split)
    groups = grouped(found, question.seeds_apart)
    measured = list({name: None for each in found for name, score in each.scores.items() if score.signature})

    own_scorers = {run.settings.get("scorer", "likelihood") for run in runs}
    scorer = question.scorer or (own_scorers.pop() if len(own_scorers) == 1 else "likelihood")
    columns = metrics.columns(family, question.view, scorer, measured)
    # The plain Recall@K is by each run's own scorer, so only one that names its scorer is compared.
    metric = (
        f"{question.metric}/{scorer}" if question.metric in metrics.RANKING else question.metric or columns[0]
    )
    if metric not in columns:
        if groups and metric not in measured:
            raise InputError(
                f"These runs have no metric {metric!r} to compare. They have: {', '.join(measured)}."
            )
        columns.insert(0, metric)

    references = [group for group in groups if any(run.pk == question.reference for run in group.runs)]
    panels = panels_of(groups, (references or groups)[0], metric, columns) if groups else []
    other_family = [run for run in chosen if run.family != family]
    unmeasured = [run for run in runs if all(run is not each.run for each in found)]
    return Comparison(
        question,
        runs,
        family,
        metric,
        scorer,
        columns,
        measured,
        ground,
        groups,
        panels,
        other_family,
        unmeasured,
    )


def _ground(actor: Actor, pk: int | None) -> Snapshot | None:
    visible = Snapshot.objects.filter(corpus__in=corpora_for(actor, Right.SEE_LABELS))
    snapshot = visible.filter(pk=pk).first() if pk else None
    if pk and not snapshot:
        raise InputError(f"There is no snapshot {pk}.")
    return snapshot
