"""How figures are written, in pages, tables and on the command line."""

from collections.abc import Mapping
from typing import Any

from modeling.statistics.figure import Figure


def number(value: float | None) -> str:
    """Three decimals for a fraction, fewer as the number grows."""
    if value is None:
        return "–"
    return f"{value:,.{3 if abs(value) < 10 else 1 if abs(value) < 1000 else 0}f}"


def written(figure: Figure | Mapping[str, Any]) -> str:
    figure = figure if isinstance(figure, Figure) else Figure(**figure)
    if figure.value is None:
        return f"undefined: {figure.reason}"
    interval = "" if figure.low is None else f" [{number(figure.low)}, {number(figure.high)}]"
    return number(figure.value) + interval
