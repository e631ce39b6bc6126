"""Tags for the pages that show what classifiers found."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.utils.safestring import SafeString

from annotation.browsing import SeenMention
from dashboard.pages.marking import marked

register = template.Library()


@register.filter
def percent(fraction: float) -> str:
    """Never 100%, which no prediction deserves."""
    return f"{min(fraction, 0.99):.0%}"


@register.filter
def with_labels(text: str, mentions: Iterable[Any]) -> SafeString:
    """Each mention has a start, an end and a label."""
    return marked(text, [SeenMention(0, each.start, each.end, False, each.label) for each in mentions])


@register.filter
def with_mark(text: str, mention: Any) -> SafeString:
    return marked(text, [SeenMention(0, mention.start, mention.end, False, "")])


@register.filter
def matrix(confusion: Mapping[str, Any]) -> dict[str, Any]:
    """Without the classes that neither gold nor any prediction has. Heat is the share of the gold class."""
    classes, counts = confusion["classes"], confusion["counts"]
    used = [i for i, row in enumerate(counts) if sum(row) + sum(other[i] for other in counts)]
    rows = [
        (classes[i], [(classes[j], counts[i][j], counts[i][j] / max(1, sum(counts[i]))) for j in used])
        for i in used
    ]
    return {"classes": [classes[i] for i in used], "rows": rows}


@register.filter
def learning_chart(curve: Mapping[str, Any]) -> dict[str, Any]:
    points = curve["points"]
    labels = [point["labels"] for point in points]
    bars = {
        "array": [(point["high"] or point["value"]) - point["value"] for point in points],
        "arrayminus": [
            point["value"] - (point["value"] if point["low"] is None else point["low"]) for point in points
        ],
    }
    line = {"x": labels, "y": [point["value"] for point in points], "mode": "lines+markers", "error_y": bars}
    line["hovertemplate"] = "%{y:.3f} with %{x} labels<extra></extra>"
    xaxis = {"title": {"text": "Training labels"}, "type": "log", "tickvals": labels}
    return {"data": [line], "layout": {"xaxis": xaxis, "yaxis": {"title": {"text": "Held-out accuracy"}}}}


@register.filter
def calibration_chart(bins: list[dict[str, float]]) -> dict[str, Any]:
    confidences = [each["confidence"] for each in bins]
    ends = [min(0.5, *confidences), 1]
    ideal = {"x": ends, "y": ends, "mode": "lines", "name": "Ideal", "hoverinfo": "skip"}
    found = {
        "x": confidences,
        "y": [each["accuracy"] for each in bins],
        "customdata": [each["n"] for each in bins],
        "mode": "lines+markers",
        "name": "This run",
        "hovertemplate": "%{y:.0%} right of %{customdata} at %{x:.0%}<extra></extra>",
    }
    layout = {
        axis: {"title": {"text": title}, "tickformat": ".0%"}
        for axis, title in (("xaxis", "Stated probability"), ("yaxis", "Share that was right"))
    }
    return {"data": [found, ideal | {"line": {"dash": "dot", "color": "var(--muted)"}}], "layout": layout}
