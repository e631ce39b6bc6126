"""Bootstrap intervals for agreement, which claim no certainty from a few items that all agree."""

from dataclasses import replace

import numpy as np

from modeling.statistics.bootstrap import Units, resampled_totals, with_interval
from modeling.statistics.figure import Figure

_ROUNDING = 1e-12


class Sample:
    """Totals of per-item `sums` [items, ...]: row 0 of `totals` is the data, the others its resamples."""

    def __init__(self, sums: np.ndarray, units: Units) -> None:
        self.items, self.units = len(sums), units
        by_unit = np.column_stack([units.sum(column) for column in sums.reshape(len(sums), -1).T])
        totals = np.vstack([by_unit.sum(axis=0), resampled_totals(by_unit)])
        self.totals = totals.reshape(-1, *sums.shape[1:])

    def figure(self, observed: np.ndarray, expected: np.ndarray, reason: str = "") -> Figure:
        """1 - observed / expected disagreement, each given for every row of `totals`."""
        values = 1 - observed / np.where(expected > _ROUNDING, expected, np.nan)
        value = values[0]
        figure = with_interval(value, values[1:], self.items, self.units, reason)
        if figure.low is None or figure.high is None:
            return figure
        floor = 0.0 if (expected == 1).all() else -1.0
        if observed[0] < _ROUNDING:
            # Every resample of perfect agreement is perfect, which would claim certainty from any few items.
            unseen = 1 - 0.025 ** (1 / self.items)
            note = "Nobody disagreed, so the lower bound is the exact binomial one over items."
            low = max(floor, float(1 - unseen / expected[0]))
            return replace(figure, low=low, note=f"{figure.note} {note}".strip())
        if figure.high - figure.low < _ROUNDING:
            return replace(figure, low=None, high=None, note="The labels vary too little for an interval.")
        return replace(figure, low=min(float(value), max(floor, figure.low)), high=min(1.0, figure.high))
