"""What the comparison's page shows of each panel, tab by tab."""

from typing import Any

from dashboard.comparison import charts, heat_maps, wording
from dashboard.comparison.tables import caption, column_title, suffix
from dashboard.tables import Table
from modeling.conversation.settings import SCORERS
from worker import metrics
from worker.comparison.panels import Panel
from worker.comparison.question import Comparison

# Tabs that have no metrics of their own.
PAGE_ONLY = ("curves", "grid", "confusion", "settings")


def tabs(comparison: Comparison) -> dict[str, str]:
    if comparison.family == "classifier":
        return {"overview": "Overview", "confusion": "Confusion", "settings": "Settings"}
    has_grid = any(next(heat_maps.of_panel(panel), None) for panel in comparison.panels)
    ranked = any(name.startswith("recall@1/") for name in comparison.measured)
    return {
        "overview": "Overview",
        **({"scorers": "By scorer"} if ranked else {}),
        "roles": "By role",
        "turns": "By turn",
        "curves": "Learning curves",
        **({"grid": "Grid"} if has_grid else {}),
        "settings": "Settings",
        "paper": "The paper's tables",
    }


def scorers(comparison: Comparison) -> list[str]:
    """Those to choose among. TF-IDF is always shown, as a baseline."""
    if comparison.family == "classifier":
        return []
    return [name for name in SCORERS if name != "tfidf" or name == comparison.scorer]


def of(comparison: Comparison, tab: str, tables: dict[str, Table]) -> list[dict[str, Any]]:
    return [
        {
            "panel": panel,
            "suffix": suffix(place),
            "metric": metrics.title_of(comparison.metric),
            "headings": [_heading(name, comparison) for name in panel.standings],
            "rows": _rows(panel, comparison.metric),
            "baselines": {
                title: list(map(figures.get, panel.standings)) for title, figures in panel.baselines.items()
            },
            "caption": caption(panel, comparison),
            "reasons": {
                each.figure.reason: None
                for column in panel.standings.values()
                for each in column
                if each and each.figure.reason
            },
            "notes": _notes(panel),
            "conclusion": wording.conclusion(panel, comparison.metric),
            "differences": next(charts.differences(panel, comparison.metric), None),
            "findings": wording.findings(panel, comparison.metric),
            "method": wording.method(panel, comparison.metric),
            "charts": _charts(panel, comparison, tab),
            "paper": {
                key: tables[key]
                for name in ("perplexity", "ranking")
                if (key := name + suffix(place)) in tables
            },
        }
        for place, panel in enumerate(comparison.panels, 1)
    ]


def _heading(name: str, comparison: Comparison) -> dict[str, Any]:
    title = (
        metrics.part_of(name).capitalize()
        if name.startswith("perplexity/")
        else column_title(name, comparison)
    )
    return {
        "name": name,
        "title": title,
        "chosen": name == comparison.metric,
        "lower": metrics.lower_is_better(name),
    }


def _rows(panel: Panel, metric: str) -> list[dict[str, Any]]:
    rows = []
    for row, group in enumerate(panel.groups):
        cells = []
        for name, standings in panel.standings.items():
            standing = standings[row]
            difference = standing.difference if standing else None
            verdict = wording.verdict_of(difference, name) if difference and difference.holds else ""
            best = bool(standing and standing.figure.value == _best(panel, name))
            cells.append({"standing": standing, "verdict": verdict, "chosen": name == metric, "best": best})
        rows.append({"group": group, "cells": cells, "reference": group is panel.reference})
    return rows


def _best(panel: Panel, metric: str) -> float | None:
    values = [value for each in panel.standings[metric] if each and (value := each.figure.value) is not None]
    return (min if metrics.lower_is_better(metric) else max)(values, default=None)


def _notes(panel: Panel) -> list[str]:
    """What a later evaluation had to say: that a run had seen the data, for one."""
    later = [group for group in panel.groups if not group.evaluation.from_training]
    shared = [
        note
        for note in panel.reference.evaluation.notes
        if later and all(note in group.evaluation.notes for group in panel.groups)
    ]
    return shared + [
        f"{group.title}: {note}" for group in later for note in group.evaluation.notes if note not in shared
    ]


def _charts(panel: Panel, comparison: Comparison, tab: str) -> list[charts.Chart]:
    metric, columns = comparison.metric, comparison.columns
    if tab == "curves":
        return list(charts.curves(panel))
    if tab == "grid":
        return list(heat_maps.of_panel(panel))
    if tab in ("roles", "turns", "scorers"):
        alike = [
            name
            for name in columns
            if "/" in name and name.partition("/")[0] == columns[-1].partition("/")[0]
        ]
        return list(charts.across(panel, alike, ordered=tab == "turns")) if alike else []
    if tab != "overview" or (panel.why_apart and len(panel.groups) == 1):
        return []
    pair = list(dict.fromkeys([metric, *columns]))[:2]
    return [chart for name in sorted(pair, key=columns.index) for chart in charts.dots(panel, name)]
