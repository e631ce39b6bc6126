"""A panel holds the rows that may be ranked together: those of one signature."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from modeling.statistics.figure import Figure
from worker import metrics
from worker.comparison.groups import Group
from worker.models import Score

if TYPE_CHECKING:
    from modeling.statistics.comparison import Standing


@dataclass(frozen=True)
class Panel:
    groups: list[Group]
    reference: Group
    standings: dict[str, list[Standing | None]]  # metric → one for each group; None if not measured
    why_apart: str  # from the first panel

    @property
    def baselines(self) -> dict[str, dict[str, Figure]]:
        """What needs no network: baseline → metric → figure."""
        found: dict[str, dict[str, Figure]] = {"Chance": {}, "TF-IDF": {}, "Majority class": {}}
        for metric in self.standings:
            base = metric.partition("/")[0]
            if base in metrics.CHANCE:
                found["Chance"][metric] = Figure(metrics.CHANCE[base])
            for name, stored in (("TF-IDF", f"{base}/tfidf"), ("Majority class", f"majority_{base}")):
                for score in _anchor(self.groups, self.reference, metric).scores(stored)[:1]:
                    found[name][metric] = score.figure
        return {name: figures for name, figures in found.items() if figures}


def panels_of(groups: Sequence[Group], reference: Group, metric: str, columns: Sequence[str]) -> list[Panel]:
    """The reference's panel comes first. Any other has its first row as its reference."""
    by_signature: dict[str, list[Group]] = {reference.signature(metric): []}
    for group in groups:
        by_signature.setdefault(group.signature(metric), []).append(group)
    wanted = [score.pk for group in groups for name in columns for score in group.scores(name)]
    whole = Score.objects.in_bulk(wanted)
    panels = []
    for index, rows in enumerate(by_signature.values()):
        own = rows[0] if index else reference
        standings = {name: _standings(rows, own, name, whole) for name in columns}
        panels.append(Panel(rows, own, standings, why_apart(reference, own, metric) if index else ""))
    return panels


def why_apart(one: Group, other: Group, metric: str) -> str:
    for group in (other, one):
        if not group.signature(metric):
            return f"{metrics.title_of(metric)} has not been measured for {group.title}."
    first, second = one.evaluation.snapshot, other.evaluation.snapshot
    pair = f"{one.title} and {other.title}"
    if one.run.settings.get("task") != other.run.settings.get("task"):
        return f"{pair} tell different classes apart."
    if first.corpus_id != second.corpus_id:
        return f"{pair} were measured on different corpora: {first.corpus} and {second.corpus}."
    if first != second:
        what = "conversations, splits or gold labels" if first.labelled else "conversations or splits"
        return f"The corpus’s {what} changed between {pair} (snapshots {first} and {second})."
    if any(one.run.settings.get(name) != other.run.settings.get(name) for name in ("min_turns", "max_turns")):
        return f"{pair} keep conversations of different lengths, so they were measured on different ones."
    split = one.evaluation.split
    if len({group.evaluation.details.get("conversations", {}).get(split) for group in (one, other)}) > 1:
        return (
            f"{pair} learnt from different conversations, and each is measured only on those it has not seen."
        )
    if "perplexity" in metric:
        return f"{pair} have different vocabularies, and a smaller vocabulary makes any perplexity lower."
    return f"{pair} were measured on different items."


def _anchor(groups: Sequence[Group], reference: Group, metric: str) -> Group:
    """The row whose signature the column takes."""
    return next((group for group in (reference, *groups) if group.signature(metric)), reference)


def _standings(
    groups: list[Group], reference: Group, metric: str, whole: dict[int, Score]
) -> list[Standing | None]:
    from modeling.statistics.comparison import Standing, compare, untested

    anchor = _anchor(groups, reference, metric)
    standings: list[Standing | None] = []
    systems = {}
    for row, group in enumerate(groups):
        seeds = [whole[score.pk].metric for score in group.scores(metric)]
        undefined = [seed.figure for seed in seeds if seed.figure.value is None]
        if not seeds:
            standings.append(None)
        elif group.signature(metric) != anchor.signature(metric):
            standings.append(Standing(Figure(None, reason=why_apart(anchor, group, metric))))
        elif undefined:
            standings.append(Standing(undefined[0]))
        else:
            standings.append(untested(seeds))
            if all(seed.sums is not None for seed in seeds):
                systems[row] = seeds
    if systems:
        base = next((place for place, row in enumerate(systems) if groups[row] is reference), None)
        for row, standing in zip(systems, compare(list(systems.values()), base), strict=True):
            standings[row] = standing
    return standings
