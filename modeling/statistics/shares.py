"""A win rate or an accuracy, from what may be very few items."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from modeling.statistics.bootstrap import Units, Z
from modeling.statistics.figure import Figure
from modeling.statistics.metric import ratio_metric


def share(credits: ArrayLike, units: Units, reason: str) -> Figure:
    """The mean of credits between 0 and 1.

    A few units may be alike by luck, so the interval is never narrower than Wilson's for independent items.
    """
    credits = np.asarray(credits, float)
    metric = ratio_metric(credits, np.ones(len(credits)), units, signature="", reason=reason)
    figure = without_certainty(metric.figure, units)
    if figure.value is None or figure.low is None or figure.high is None:
        return figure
    low, high = _wilson(figure.value, len(credits))
    return replace(figure, low=min(low, figure.low), high=max(high, figure.high))


def without_certainty(figure: Figure, units: Units) -> Figure:
    """Five wins in five resample to nothing but wins, which proves little.

    Wherever the resamples all agree, the interval is Wilson's, with one trial for each unit.
    """
    if figure.value is None or figure.low != figure.high:
        return figure
    low, high = _wilson(figure.value, units.count)
    note = "Every resample gave the same value, so this is Wilson's interval."
    return replace(figure, low=low, high=high, note=note)


def _wilson(p: float, trials: int) -> tuple[float, float]:
    k = Z**2 / trials
    centre, half = (p + k / 2) / (1 + k), math.sqrt(k * p * (1 - p) + k**2 / 4) / (1 + k)
    return max(0, centre - half), min(1, centre + half)
