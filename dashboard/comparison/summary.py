"""A comparison as plain values, for the API and `--json`."""

from typing import Any

from dashboard.comparison import wording
from worker.comparison.panels import Panel
from worker.comparison.question import Comparison


def of(comparison: Comparison) -> dict[str, Any]:
    return {
        "metric": comparison.metric,
        "measured": comparison.measured,
        "panels": [_panel(panel, comparison.metric) for panel in comparison.panels],
        "other_family": [run.pk for run in comparison.other_family],
        "unmeasured": [run.pk for run in comparison.unmeasured],
    }


def _panel(panel: Panel, metric: str) -> dict[str, Any]:
    found = {
        (id(each.group), name): each for name in panel.standings for each in wording.findings(panel, name)
    }
    rows = [
        {
            "title": group.title,
            "runs": [run.pk for run in group.runs],
            "reference": group is panel.reference,
            "metrics": {
                name: each.figure.as_dict()
                | {"spread": each.spread, "difference": _difference(found.get((id(group), name)))}
                for name, standings in panel.standings.items()
                if (each := standings[row])
            },
        }
        for row, group in enumerate(panel.groups)
    ]
    baselines = {
        title: {name: figure.as_dict() for name, figure in figures.items()}
        for title, figures in panel.baselines.items()
    }
    return {
        "rows": rows,
        "baselines": baselines,
        "why_apart": panel.why_apart,
        "conclusion": wording.conclusion(panel, metric),
        "method": wording.method(panel, metric),
    }


def _difference(found: wording.Finding | None) -> dict[str, Any] | None:
    if not found:
        return None
    difference = found.difference
    test = {"p": difference.p, "corrected_p": difference.corrected_p, "verdict": found.verdict}
    return difference.figure.as_dict() | test | {"sentence": f"{found.claim} {found.evidence}"}
