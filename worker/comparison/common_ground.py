"""Two ways to make runs comparable with the reference: measure them again, or train them again."""

from dataclasses import replace

from annotation.access import Actor, Right, require
from annotation.models import Snapshot
from modeling.errors import InputError
from modeling.progress import Progress
from worker import evaluating, experiments, training
from worker.comparison.groups import members
from worker.comparison.question import Comparison, Question
from worker.models import Run
from worker.training import Request

# The settings that decide what a run is measured on.
DATA_SETTINGS = ("task", "vocabulary_size", "min_turns", "max_turns")


def reference_of(comparison: Comparison) -> Run:
    return comparison.panels[0].reference.run if comparison.panels else comparison.runs[0]


def ground_of(comparison: Comparison) -> Snapshot:
    return comparison.ground or reference_of(comparison).snapshot


def to_evaluate(actor: Actor, comparison: Comparison) -> list[Run]:
    """The runs that lack the metric on the reference's data."""
    found = members(actor, comparison.runs, ground_of(comparison), comparison.question.split)
    measured = {member.run.pk for member in found if comparison.metric in member.scores}
    return [run for run in comparison.runs if run.pk not in measured]


def to_train(comparison: Comparison) -> list[Run]:
    """The runs that did not learn from the reference's snapshot and vocabulary."""
    reference = reference_of(comparison)
    data = (reference.snapshot_id, _data_settings(reference))
    return [run for run in comparison.runs if (run.snapshot_id, _data_settings(run)) != data]


def evaluate(actor: Actor, comparison: Comparison) -> Request:
    if not (runs := to_evaluate(actor, comparison)):
        raise InputError("These runs have all been measured on the same data already.")
    scorer = comparison.scorer if comparison.family == "conversation" else ""
    beside = [run for run in comparison.runs if run not in runs]
    return evaluating.request(actor, runs, ground_of(comparison), comparison.question.split, scorer, beside)


def train(actor: Actor, comparison: Comparison) -> Request:
    reference, runs = reference_of(comparison), to_train(comparison)
    corpus = reference.corpus
    require(actor, corpus, Right.MANAGE)
    if not runs:
        raise InputError(f"These runs all learnt from the same data as {reference.title} already.")
    entries = []
    for run in runs:
        settings = training.checked_settings(
            actor, corpus, run.definition, run.settings | _data_settings(reference)
        )
        entries.append({"model": run.model, "settings": settings, "seeds": [run.seed], "name": run.name})
    beside = [run.pk for run in comparison.runs if run not in runs]
    title = f"Train again on the data of {reference.title}"
    return experiments.of_entries(
        actor, corpus, entries, title, beside=beside, snapshot=reference.snapshot_id
    )


def reach(comparison: Comparison, by_training: bool, progress: Progress) -> Question:
    """Carry a remedy out in this process. Gives the question to ask afterwards."""
    question = replace(comparison.question, reference=reference_of(comparison).pk)
    if not by_training:
        if to_evaluate(None, comparison):
            evaluate(None, comparison).run_now(progress)
        return replace(question, on=ground_of(comparison).pk)
    job = train(None, comparison).run_now(progress)
    return replace(question, runs=[*job.params["beside"], *job.result["runs"]], on=None)


def _data_settings(run: Run) -> dict[str, object]:
    return {name: run.settings[name] for name in DATA_SETTINGS if name in run.settings}
