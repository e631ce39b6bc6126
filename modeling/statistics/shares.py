"""A win rate or an accuracy, from what may be very few items."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from modeling.statistics.bootstrap import Units, Z
from modeling.statistics.figure import Figure
from modeling.statistics.metric import ratio_metric


def share(credits: ArrayLike, units: Units, reason: str) -> Figure:
    """The mean of credits between 0 and 1."""
    credits = np.asarray(credits, float)
    metric = ratio_metric(credits, np.ones(len(credits)), units, signature="", reason=reason)
    return without_certainty(metric.figure, units)


def without_certainty(figure: Figure, units: Units) -> Figure:
    """Five wins in five resample to nothing but wins, which proves little.

    Wherever the resamples all agree, the interval is Wilson's, with one trial for each unit.
    """
    if figure.value is None or figure.low != figure.high:
        return figure
    p, k = figure.value, Z**2 / units.count
    centre, half = (p + k / 2) / (1 + k), math.sqrt(k * p * (1 - p) + k**2 / 4) / (1 + k)
    note = "Every resample gave the same value, so this is Wilson's interval."
    return replace(figure, low=max(0, centre - half), high=min(1, centre + half), note=note)
