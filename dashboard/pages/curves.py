from collections.abc import Mapping, Sequence
from typing import Any


def learning_curves(points: Sequence[Mapping[str, float]]) -> list[tuple[str, dict[str, Any]]]:
    """A title and a chart for each value that a job's progress points hold."""
    names = dict.fromkeys(name for point in points for name in point if name not in ("epoch", "seconds"))
    charts = []
    for index, name in enumerate(names):
        held = [point for point in points if name in point]
        title = name.replace("_", " ").capitalize()
        line = {
            "x": [point["epoch"] for point in held],
            "y": [point[name] for point in held],
            "mode": "lines" if len(held) > 30 else "lines+markers",
            "line": {"color": f"var(--series-{index % 6 + 1})"},
            "hovertemplate": "%{y:.4~r} at epoch %{x:.2~f}<extra></extra>",
        }
        axes = {"xaxis": {"title": {"text": "Epoch"}, "rangemode": "tozero"}}
        charts.append((title, {"data": [line], "layout": axes}))
    return charts
