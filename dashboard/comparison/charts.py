"""Plotly descriptions of a comparison's charts. A row has one colour and one marker in all of them."""

from collections.abc import Iterator, Sequence
from typing import Any

from dashboard.comparison import wording
from modeling.statistics.figure import Figure
from worker import metrics
from worker.comparison.panels import Panel

Chart = tuple[str, dict[str, Any]]  # a title and a description

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down")
DASHES = ("dot", "dash")
MUTED = "var(--muted)"


def dots(panel: Panel, metric: str) -> Iterator[Chart]:
    """One metric: a row's value with its interval, its seeds, and the baselines as lines."""
    data: list[dict[str, Any]] = []
    for row, (group, standing) in enumerate(zip(panel.groups, panel.standings[metric], strict=True)):
        if standing and standing.figure.value is not None:
            trace = {"name": group.title, "mode": "markers", "hoverinfo": "x", "showlegend": False}
            bars = _error_bars([standing.figure], row)
            data.append(
                trace | {"x": [standing.figure.value], "y": [row], "marker": _marker(row), "error_x": bars}
            )
            if len(seeds := [score.value for score in group.scores(metric)]) > 1:
                tick = {"symbol": "line-ns-open", "size": 6, "color": _colour(row)}
                data.append(trace | {"x": seeds, "y": [row + 0.25] * len(seeds), "marker": tick})
    if not data:
        return
    rows = len(panel.groups)
    lines = [(name, figures[metric].value) for name, figures in panel.baselines.items() if metric in figures]
    for dash, (name, value) in zip(DASHES, lines, strict=False):
        data.append(_baseline(name, [value, value], [-0.5, rows - 0.5], dash))
    layout = _by_row([group.title for group in panel.groups], _axis_title(metric))
    yield metrics.title_of(metric), {"data": data, "layout": layout | {"showlegend": bool(lines)}}


def differences(panel: Panel, metric: str) -> Iterator[Chart]:
    """Each row less the reference, with the paired interval. One that does not hold has a hollow marker."""
    found = wording.findings(panel, metric)
    data: list[dict[str, Any]] = []
    for place, each in enumerate(found):
        row, figure = panel.groups.index(each.group), each.difference.figure
        data.append(
            {"name": each.group.title, "mode": "markers", "hoverinfo": "x", "x": [figure.value], "y": [place]}
            | {
                "marker": _marker(row, hollow=not each.difference.holds),
                "error_x": _error_bars([figure], row),
            }
        )
    if found:
        data.append(_baseline(panel.reference.title, [0, 0], [-0.5, len(found) - 0.5], "dot"))
        axis = _axis_title(metric, ", difference")
        layout = _by_row([each.group.title for each in found], axis) | {"showlegend": False}
        yield f"Difference from {panel.reference.title}", {"data": data, "layout": layout}


def intervals(figures: Sequence[tuple[str, Figure]], axis_title: str, even: float) -> dict[str, Any]:
    """Named figures with their intervals, about the value that means no difference."""
    data = [
        {"name": name, "mode": "markers", "hoverinfo": "x", "x": [figure.value], "y": [row]}
        | {"marker": _marker(row), "error_x": _error_bars([figure], row)}
        for row, (name, figure) in enumerate(figures)
    ]
    data.append(_baseline("", [even, even], [-0.5, len(figures) - 0.5], "dot"))
    return {
        "data": data,
        "layout": _by_row([name for name, _ in figures], axis_title) | {"showlegend": False},
    }


def _by_row(titles: Sequence[str], axis_title: str) -> dict[str, Any]:
    rows = len(titles)
    yaxis = {
        "tickvals": list(range(rows)),
        "ticktext": list(map(_short, titles)),
        "range": [rows - 0.5, -0.5],
    }
    return {
        "xaxis": {"title": {"text": axis_title}, "zeroline": False, "hoverformat": ".4~g"},
        "yaxis": yaxis | {"zeroline": False, "showgrid": False, "ticklabelstandoff": 8},
        "height": max(240, 110 + 28 * rows),
    }


def _short(title: str) -> str:
    """Both ends are kept, as alike names mostly differ in the last word."""
    return title if len(title) <= 32 else f"{title[:17]}…{title[-14:]}"


def across(panel: Panel, columns: Sequence[str], ordered: bool) -> Iterator[Chart]:
    """One metric by role, turn or scorer. Only what is `ordered` is joined by lines."""
    data: list[dict[str, Any]] = []
    rows, places = len(panel.groups), range(len(columns))
    for row, group in enumerate(panel.groups):
        figures = [each.figure if (each := panel.standings[name][row]) else Figure(None) for name in columns]
        shift = (row - (rows - 1) / 2) * 0.5 / rows
        data.append(
            {
                "name": group.title,
                "x": [place + shift for place in places],
                "y": [each.value for each in figures],
            }
            | {"mode": "lines+markers" if ordered else "markers", "hoverinfo": "y+name"}
            | {
                "marker": _marker(row),
                "line": {"color": _colour(row), "width": 1.5},
                "error_y": _error_bars(figures, row),
            }
        )
    ends = [-0.5, len(columns) - 0.5]
    for dash, (name, values) in zip(DASHES, panel.baselines.items(), strict=False):
        data.append(_baseline(name, ends, [next(iter(values.values())).value] * 2, dash))
    base = columns[0].partition("/")[0]
    xaxis = {"tickvals": list(places), "ticktext": [metrics.part_of(name) for name in columns], "range": ends}
    yaxis = {"title": {"text": _axis_title(base)}, "hoverformat": ".4~g"}
    layout = {"xaxis": xaxis | {"zeroline": False, "showgrid": False}, "yaxis": yaxis, "height": 380}
    yield metrics.title_of(base), {"data": data, "layout": layout}


def curves(panel: Panel) -> Iterator[Chart]:
    """Each value that training plotted, by epoch and by time. A group's seeds share a colour."""
    names = {name for group in panel.groups for run in group.runs for point in run.curves for name in point}
    for name in sorted(names - {"epoch", "seconds"}):
        for axis, by in (("epoch", "epoch"), ("seconds", "time")):
            data = [
                {"name": group.title, "legendgroup": f"row {row}", "showlegend": run is group.run}
                | {"x": [point[axis] for point in points], "y": [point[name] for point in points]}
                | {"mode": "lines+markers", "marker": _marker(row) | {"size": 6, "maxdisplayed": 6}}
                | {"line": {"color": _colour(row), "width": 1.5}}
                for row, group in enumerate(panel.groups)
                for run in group.runs
                if (points := [point for point in run.curves if name in point])
            ]
            title = metrics.title_of(name)
            xaxis = {"title": {"text": axis.capitalize()}, "rangemode": "tozero"}
            layout = {"xaxis": xaxis, "yaxis": {"title": {"text": title}}, "height": 360}
            yield f"{title} by {by}", {"data": data, "layout": layout | {"showlegend": True}}


def _colour(row: int) -> str:
    return f"var(--series-{row % 6 + 1})"


def _marker(row: int, hollow: bool = False) -> dict[str, Any]:
    fill = {"color": "var(--surface)", "line": {"color": _colour(row), "width": 1.5}} if hollow else {}
    return {"color": _colour(row), "symbol": SYMBOLS[row % len(SYMBOLS)], "size": 9} | fill


def _error_bars(figures: Sequence[Figure], row: int) -> dict[str, Any]:
    def gaps(bound: str) -> list[float]:
        return [
            abs(edge - (each.value or 0)) if (edge := getattr(each, bound)) is not None else 0
            for each in figures
        ]

    return {
        "array": gaps("high"),
        "arrayminus": gaps("low"),
        "color": _colour(row),
        "thickness": 1.5,
        "width": 3,
    }


def _baseline(name: str, x: Sequence[Any], y: Sequence[Any], dash: str) -> dict[str, Any]:
    line = {"color": MUTED, "dash": dash, "width": 1.5}
    unseen = {"mode": "lines+markers", "marker": {"opacity": 0}}  # markers keep the line off the chart's edge
    return {"name": name, "x": x, "y": y, "line": line, "hoverinfo": "skip"} | unseen


def _axis_title(metric: str, more: str = "") -> str:
    better = "lower" if metrics.lower_is_better(metric) else "higher"
    return f"{metrics.title_of(metric)}{more} ({better} is better)"
