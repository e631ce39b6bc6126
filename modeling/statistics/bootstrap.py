"""Percentile intervals for any statistic that is a function of sums over conversations."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from modeling.statistics.figure import Figure

RESAMPLES = 1000
FEWEST_CONVERSATIONS = 10
BY_UTTERANCE = "Utterances were resampled, as there are fewer than ten conversations."
Z = 1.959964  # 95% of a normal distribution lies within so many standard deviations
_WEIGHTS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Units:
    """What is resampled: `index[i]` is the unit of item i."""

    index: np.ndarray
    count: int
    note: str = ""

    @classmethod
    def of(cls, conversations: ArrayLike, utterances: ArrayLike) -> Units:
        """Conversations, or utterances when those are too few. Both ids are unique across the data."""
        ids, index = np.unique(conversations, return_inverse=True)
        if len(ids) >= FEWEST_CONVERSATIONS:
            return cls(index, len(ids))
        ids, index = np.unique(utterances, return_inverse=True)
        return cls(index, len(ids), BY_UTTERANCE)

    def sum(self, values: ArrayLike) -> np.ndarray:
        """[items] -> [units]"""
        return np.bincount(self.index, np.asarray(values, dtype=float), minlength=self.count)


def resampled_totals(sums: np.ndarray, resamples: int = RESAMPLES, seed: int = 0) -> np.ndarray:
    """Column totals of `sums` [units, k] in each resample of its rows: [resamples, k]."""
    rng = np.random.default_rng(seed)
    units = len(sums)
    # Equal rows are interchangeable, so where most repeat it is enough to draw how often each kind occurs.
    whole_rows = np.ascontiguousarray(sums).view(f"V{sums.shape[1] * sums.itemsize}").ravel()
    _, first, counts = np.unique(whole_rows, return_index=True, return_counts=True)
    few_kinds = len(first) * 10 < units
    rows = sums[first] if few_kinds else sums

    def draw(size: int) -> np.ndarray:
        if few_kinds:
            return rng.multinomial(units, counts / units, size)
        return np.stack([np.bincount(rng.integers(units, size=units), minlength=units) for _ in range(size)])

    step = max(1, _WEIGHTS_AT_ONCE // max(1, len(rows)))
    sizes = [min(step, resamples - done) for done in range(0, resamples, step)]
    return np.concatenate([draw(size).astype(float) @ rows for size in sizes])


def with_interval(value: float, resampled: np.ndarray, n: int, units: Units, reason: str) -> Figure:
    """The figure for `value`, given its resampled values. `reason` says why it would be undefined."""
    if not np.isfinite(value):
        return Figure(None, n=n, reason=reason)
    defined = resampled[np.isfinite(resampled)]
    if units.count < 2 or len(defined) < 2:
        return Figure(float(value), n=n, note="There is too little data for an interval.")
    dropped = len(resampled) - len(defined)
    notes = [units.note, f"{dropped} of {len(resampled)} resamples were undefined." if dropped else ""]
    beyond = tail(effective_count(np.bincount(units.index)))
    low, high = np.quantile(defined, [beyond, 1 - beyond])
    return Figure(float(value), float(low), float(high), n, note=" ".join(filter(None, notes)))


def effective_count(sizes: np.ndarray) -> float:
    """Kish's count of units with these sizes: uneven ones count as fewer."""
    return float(sizes.sum() ** 2 / np.square(sizes).sum())


def tail(units: float) -> float:
    """The share of resamples to leave beyond each end of a 95% interval.

    With 2.5%, an interval from n units is too narrow by sqrt(n / (n - 1)) * t / z.
    """
    freedom = max(units - 1, 1)
    t = Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    return math.erfc(t * math.sqrt((freedom + 1) / freedom / 2)) / 2
