"""How figures are written, in pages, tables and on the command line."""

from collections.abc import Mapping
from typing import Any

from modeling.statistics.figure import Figure


class MeanCount(Figure):
    """Written with one decimal, so that a column of them looks alike on either side of ten."""


def as_figure(figure: Figure | Mapping[str, Any]) -> Figure:
    return figure if isinstance(figure, Figure) else Figure(**figure)


def number(value: float | None, like: float | None = None) -> str:
    """Three decimals for a fraction, fewer as the number grows. A bound is written `like` its value."""
    if value is None:
        return "–"
    size = abs(value if like is None else like)
    return f"{value:z,.{3 if size < 10 else 1 if size < 1000 else 0}f}"


def digits(figure: Figure) -> list[str]:
    """The value and its two bounds."""
    like = 10 if isinstance(figure, MeanCount) else figure.value
    return [number(each, like) for each in (figure.value, figure.low, figure.high)]


def written(figure: Figure | Mapping[str, Any]) -> str:
    figure = as_figure(figure)
    if figure.value is None:
        return f"undefined: {figure.reason}"
    value, low, high = digits(figure)
    return value if figure.low is None else f"{value} [{low}, {high}]"
