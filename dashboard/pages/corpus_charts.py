"""The charts of a corpus's overview, as Plotly descriptions."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from annotation.importing.report import LONGEST
from modeling.dialogue import SENSES

Chart = dict[str, Any]

_TONES = dict(zip(SENSES, (2, 1, 3, 4, 5, 6), strict=True))  # as the badges in theme.css


def histogram(tally: Mapping[str, int], unit: str, counted: str) -> Chart:
    """The longest hundredth shares the last bar, so that a few pasted logs do not flatten the rest."""
    lengths = sorted((int(length), count) for length, count in tally.items())
    left, last = sum(tally.values()) / 100, LONGEST
    for last, count in reversed(lengths):  # noqa: B007
        if (left := left - count) < 0:
            break
    bars: Counter[int] = Counter()
    for length, count in lengths:
        bars[min(length, last)] += count
    open_ended = lengths[-1][0] > last or last == LONGEST
    xs = range(lengths[0][0], last + 1)
    names = [f"{x}+" if x == last and open_ended else str(x) for x in xs]
    trace = {"type": "bar", "x": names, "y": [bars[x] for x in xs]}
    trace["hovertemplate"] = f"%{{x}} {unit}: %{{y:,}} {counted}<extra></extra>"
    xaxis = {"title": {"text": unit.capitalize()}, "type": "category", "nticks": 12, "tickangle": 0}
    layout = {"xaxis": xaxis, "yaxis": {"title": {"text": counted.capitalize()}}, "height": 280}
    return {"data": [trace], "layout": layout}


def bars(counts: Mapping[str, int], counted: str, most: int = 16) -> Chart:
    top = Counter(counts).most_common(most)
    trace = {"type": "bar", "x": [name for name, _ in top], "y": [count for _, count in top]}
    layout = {
        "xaxis": {"type": "category"},
        "yaxis": {"title": {"text": counted.capitalize()}},
        "height": 280,
    }
    return {"data": [trace], "layout": layout}


def senses(counts: Mapping[str, int]) -> Chart:
    chart = bars(counts, "mentions")
    trace = chart["data"][0]
    trace["marker"] = {"color": [f"var(--series-{_TONES[sense]})" for sense in trace["x"]]}
    return chart
