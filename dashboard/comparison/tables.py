"""A comparison's tables, each under the name that `?table=` and `--table` give."""

from typing import Any

from dashboard.comparison import published, wording
from dashboard.tables import Cell, Change, Precise, Table
from modeling.errors import InputError
from modeling.settings import parameters
from modeling.statistics.figure import Figure
from worker import grid, metrics
from worker.comparison.groups import differing_settings
from worker.comparison.panels import Panel
from worker.comparison.question import Comparison


def all_tables(comparison: Comparison) -> dict[str, Table]:
    """A second or later panel's names end in its number."""
    tables: dict[str, Table] = {}
    for place, panel in enumerate(comparison.panels, 1):
        own = {"scores": _scores(panel, comparison), "differences": _differences(panel, comparison)}
        if comparison.question.view == "paper" and comparison.family == "conversation":
            where = _where(panel, comparison)
            own |= {
                "perplexity": _table_2(panel, where),
                "ranking": _table_3(panel, comparison.scorer, where),
            }
        tables |= {name + suffix(place): table for name, table in own.items()}
    return tables | {"settings": _settings(comparison), "published": published.TABLES[comparison.family]}


def suffix(place: int) -> str:
    return f"-{place}" if place > 1 else ""


def table_named(comparison: Comparison, name: str) -> Table:
    tables = all_tables(comparison)
    if name not in tables:
        raise InputError(f"There is no table {name!r}. The tables are: {', '.join(tables)}.")
    return tables[name]


def column_title(metric: str, comparison: Comparison) -> str:
    """Without the scorer where all columns share it: the caption names it."""
    shared = metric.endswith(f"/{comparison.scorer}") and comparison.question.view != "scorers"
    return metrics.title_of(metric.partition("/")[0] if shared else metric)


def caption(panel: Panel, comparison: Comparison) -> str:
    spread = " SD is the standard deviation over seeds." * _has_seeds(panel)
    oracles = [group.title for group in panel.groups if group.evaluation.details.get("oracle")]
    oracle = f" Oracles, which read gold labels: {', '.join(oracles)}." if oracles else ""
    ranked = any(column_title(name, comparison) != metrics.title_of(name) for name in panel.standings)
    scorer = f" Ten replies are ranked by {metrics.SCORERS[comparison.scorer]}." if ranked else ""
    return _where(panel, comparison) + spread + scorer + oracle


def _where(panel: Panel, comparison: Comparison) -> str:
    evaluation = panel.reference.evaluation
    snapshot = evaluation.snapshot
    part = {"all": "all", "dev": "the dev split", "test": "the test split"}[evaluation.split]
    if comparison.family == "classifier" and evaluation.from_training:
        part = "held-out mentions"
    seeds = " A row of several seeds gives their mean." * _has_seeds(panel)
    return f"Measured on {part} of {snapshot.corpus} (snapshot {snapshot}), with 95% intervals.{seeds}"


def setting_written(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "–" if value is None else str(value) or "none"


def _has_seeds(panel: Panel) -> bool:
    return any(len(group.members) > 1 for group in panel.groups)


def _scores(panel: Panel, comparison: Comparison) -> Table:
    seeded = _has_seeds(panel)
    header = ["Model", *["Seeds"] * seeded]
    for metric in panel.standings:
        title = column_title(metric, comparison)
        header += [title, *[f"{title} SD"] * seeded]
    rows: list[list[Cell]] = []
    for row, group in enumerate(panel.groups):
        rows.append([group.title, *[len(group.members)] * seeded])
        for each in (standings[row] for standings in panel.standings.values()):
            rows[-1] += [each.figure if each else None, *[each.spread if each else None] * seeded]
    for name, figures in panel.baselines.items():
        rows.append([name, *[None] * seeded])
        for metric in panel.standings:
            rows[-1] += [figures.get(metric), *[None] * seeded]
    return Table("Scores", header, rows, caption(panel, comparison))


def _differences(panel: Panel, comparison: Comparison) -> Table:
    rows: list[list[Cell]] = [
        [
            metrics.title_of(metric),
            found.group.title,
            found.difference.figure,
            *_p_values(found),
            found.verdict,
        ]
        for metric in panel.standings
        for found in wording.findings(panel, metric)
    ]
    header = ["Metric", "Model", "Difference", "p", "Corrected p", "Verdict"]
    return Table(
        f"Differences from {panel.reference.title}", header, rows, wording.method(panel, comparison.metric)
    )


def _p_values(found: wording.Finding) -> list[Cell]:
    return [None if p is None else Precise(p) for p in (found.difference.p, found.difference.corrected_p)]


def _settings(comparison: Comparison) -> Table:
    groups = comparison.groups
    known = {
        name: each for group in groups for name, each in parameters(group.run.definition.settings).items()
    }
    varied = differing_settings([group.run for group in groups])
    header = ["Run", "Model", *(known[name].title if name in known else name for name in varied), "Seeds"]
    rows = [
        [
            group.title,
            group.run.definition.title,
            *(setting_written(group.run.settings.get(name)) for name in varied),
            ", ".join(str(run.seed) for run in group.runs),
        ]
        for group in groups
    ]
    return Table(
        "Settings that differ", header, rows, "Every other setting is the same in all runs that have it."
    )


def _figures(panel: Panel, metric: str) -> list[Cell]:
    return [standing.figure if standing else None for standing in panel.standings[metric]]


def _table_2(panel: Panel, where: str) -> Table:
    tests = _figures(panel, "perplexity")
    values = [test.value if isinstance(test, Figure) else None for test in tests]
    base = values[panel.groups.index(panel.reference)]
    changes = [Change(value / base - 1) if value and base else None for value in values]
    changes[panel.groups.index(panel.reference)] = None
    rows: list[list[Cell]] = [
        [group.title, *(group.run.settings.get(size) for size in grid.SIZES), *figures]
        for group, *figures in zip(
            panel.groups, _figures(panel, "dev_perplexity"), tests, changes, strict=True
        )
    ]
    split = panel.reference.evaluation.split
    measured = "Perplexity" if split == "all" else f"{split.capitalize()} perplexity"
    header = ["Model", *grid.SIZES.values(), "Dev perplexity", measured, f"Against {panel.reference.title}"]
    note = f"K is the embedding size, H the hidden size and M the number of topics. {where}"
    return Table("Table 2. Perplexity", header, rows, note)


def _table_3(panel: Panel, scorer: str, where: str) -> Table:
    baselines = panel.baselines
    rows: list[list[Cell]] = [
        [
            metrics.title_of(base),
            *_figures(panel, name),
            *(figures.get(name) for figures in baselines.values()),
        ]
        for base in ("recall@1", "recall@2")
        if (name := f"{base}/{scorer}")
    ]
    note = f"The true reply among ten, ranked by {metrics.SCORERS[scorer]}. {where}"
    return Table(
        "Table 3. Response ranking",
        ["Metric", *(group.title for group in panel.groups), *baselines],
        rows,
        note,
    )
