"""The charts of a corpus's overview, as Plotly descriptions."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from modeling.dialogue import SENSES

Chart = dict[str, Any]

_BARS = 40
_TONES = dict(zip(SENSES, (2, 1, 3, 4, 5, 6), strict=True))  # as the badges in theme.css


def histogram(tally: Mapping[str, int], unit: str, counted: str) -> Chart:
    """The longest hundredth shares the last bar, so that a few pasted logs do not flatten the rest."""
    lengths = sorted((int(length), count) for length, count in tally.items())
    totals = list(accumulate(count for _, count in lengths))
    last = lengths[bisect_left(totals, totals[-1] * 0.99)][0]
    width = next(
        step * 10**power for power in range(9) for step in (1, 2, 5) if last < step * 10**power * _BARS
    )
    bins: Counter[int] = Counter()
    for length, count in lengths:
        bins[min(length, last) // width * width] += count
    xs = range(min(bins), max(bins) + 1, width)
    names = [str(x) if width == 1 else f"{x}–{x + width - 1}" for x in xs]
    if lengths[-1][0] >= xs[-1] + width:
        names[-1] = f"{xs[-1]}+"
    trace: Chart = {"type": "bar", "x": names, "y": [bins[x] for x in xs]}
    trace["hovertemplate"] = f"%{{x}} {unit}: %{{y:,}} {counted}<extra></extra>"
    xaxis = {
        "title": {"text": unit.capitalize()},
        "type": "category",
        "nticks": 12 if width == 1 else 6,
        "tickangle": 0,
    }
    layout = {"xaxis": xaxis, "yaxis": {"title": {"text": counted.capitalize()}}, "height": 280}
    return {"data": [trace], "layout": layout}


def ranking(counts: Mapping[str, int], counted: str, most: int = 10) -> Chart:
    """Lying down, so that long names can be read."""
    names, values = zip(*Counter(counts).most_common(most), strict=True)
    layout = {
        "xaxis": {"title": {"text": counted.capitalize()}},
        "yaxis": {"type": "category", "autorange": "reversed", "dtick": 1, "ticklabelstandoff": 6},
        "height": 280,
    }
    return {"data": [{"type": "bar", "orientation": "h", "x": values, "y": names}], "layout": layout}


def senses(counts: Mapping[str, int]) -> Chart:
    chart = ranking(counts, "mentions")
    trace = chart["data"][0]
    trace["marker"] = {"color": [f"var(--series-{_TONES[sense]})" for sense in trace["y"]]}
    return chart
