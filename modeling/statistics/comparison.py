"""Whether one system beats another on the same items: a paired bootstrap with Holm's correction.

A system is one setting's metrics, one for each seed. All of them must have the same signature.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from modeling.statistics.bootstrap import effective_count, tail
from modeling.statistics.figure import Figure
from modeling.statistics.metric import Metric, ratio

# The smallest p is 2 / RESAMPLES, and must stay under ALPHA when multiplied by the number of comparisons.
RESAMPLES = 10_000
ALPHA = 0.05
# More conversations than this are dealt into this many lots, which bounds the time at any test size.
MOST_UNITS = 1000


@dataclass(frozen=True)
class Difference:
    """A system's value less the reference's."""

    figure: Figure
    p: float | None = None
    corrected_p: float | None = None
    at_floor: bool = False  # no resample crossed zero, so the p-values are upper bounds

    @property
    def holds(self) -> bool:
        return self.corrected_p is not None and self.corrected_p < ALPHA


@dataclass(frozen=True)
class Standing:
    figure: Figure  # the mean over seeds; its interval is over conversations
    spread: float | None = None  # the standard deviation over seeds
    difference: Difference | None = None


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)].tolist()


def compare(systems: Sequence[Sequence[Metric]], reference: int | None = 0) -> list[Standing]:
    """Each system's standing, and its difference from `systems[reference]`."""
    signatures = {metric.signature for seeds in systems for metric in seeds}
    if len(signatures) != 1 or "" in signatures:
        raise ValueError("Only metrics of one signature can be compared.")
    samples = _resample(systems)
    standings = [sample.standing() for sample in samples]
    if reference is None:
        return standings
    differences = {i: sample.less(samples[reference]) for i, sample in enumerate(samples) if i != reference}
    tested = {i: difference.p for i, difference in differences.items() if difference.p is not None}
    for i, corrected in zip(tested, holm(list(tested.values())), strict=True):
        differences[i] = replace(differences[i], corrected_p=corrected)
    return [replace(standing, difference=differences.get(i)) for i, standing in enumerate(standings)]


def untested(seeds: Sequence[Metric]) -> Standing:
    """What can be said without resampling. The mean of several seeds then has no interval."""
    if len(seeds) == 1:
        return Standing(seeds[0].figure)
    values = np.array([seed.figure.value for seed in seeds])
    mean = replace(seeds[0].figure, value=float(values.mean()), low=None, high=None)
    return Standing(mean, float(values.std(ddof=1)))


@dataclass(frozen=True)
class _Sample:
    seeds: Sequence[Metric]
    sums: np.ndarray  # [units, seeds, 2]
    resampled: np.ndarray  # [RESAMPLES], the mean over seeds

    @property
    def values(self) -> np.ndarray:
        return ratio(self.sums.sum(axis=0), self.seeds[0].exponential)

    def standing(self) -> Standing:
        standing = untested(self.seeds)
        if len(self.seeds) == 1 or self.seeds[0].figure.low is None:
            return standing
        low, high = _interval(self.resampled, tail(effective_count(self.sums[:, 0, 1])))
        return replace(standing, figure=replace(standing.figure, low=low, high=high))

    def seed_error(self, rng: np.random.Generator) -> np.ndarray | float:
        """How far the mean of these seeds may lie from the mean of all seeds."""
        n = len(self.seeds)
        return self.values.std(ddof=1) / np.sqrt(n) * rng.standard_t(n - 1, RESAMPLES) if n > 1 else 0.0

    def less(self, other: _Sample) -> Difference:
        value, n = float(self.values.mean() - other.values.mean()), self.seeds[0].figure.n
        sizes = self.sums[..., 1].mean(axis=1) + other.sums[..., 1].mean(axis=1)
        if np.count_nonzero(sizes) < 2:
            return Difference(Figure(value, n=n, note="There is too little data for an interval."))
        resampled = value + (self.resampled - other.resampled - value) * _widening(
            max(2, effective_count(sizes))
        )
        rng = np.random.default_rng(2)
        resampled += self.seed_error(rng) - other.seed_error(rng)
        resampled = resampled[np.isfinite(resampled)]
        crossed = min(np.count_nonzero(resampled <= 0), np.count_nonzero(resampled >= 0))
        p = 2 * (crossed + 1) / (len(resampled) + 1)
        # Where only k units differ, all k fall on one side by luck once in 2^(k-1) times.
        differing = int((self.sums.mean(axis=1) != other.sums.mean(axis=1)).any(axis=1).sum())
        luck = 0.5 ** (differing - 1) if value else 1.0
        figure = Figure(value, *_interval(resampled), n=n)
        return Difference(figure, min(1.0, max(float(p), luck)), at_floor=bool(not crossed and p > luck))


def _resample(systems: Sequence[Sequence[Metric]]) -> list[_Sample]:
    metrics = [metric for seeds in systems for metric in seeds]
    sums = np.stack([np.asarray(metric.sums) for metric in metrics], axis=1)  # [units, metrics, 2]
    if len(sums) > MOST_UNITS:
        order = np.random.default_rng(0).permutation(len(sums))
        sums = np.add.reduceat(sums[order], np.arange(MOST_UNITS) * len(sums) // MOST_UNITS)
    # Equal columns, as denominators mostly are, are summed once. That also keeps them exactly equal.
    columns = sums.reshape(len(sums), -1).T.astype(np.float32)
    places: dict[bytes, int] = {}
    place_of = [places.setdefault(column.tobytes(), len(places)) for column in columns]
    distinct = columns[np.unique(place_of, return_index=True)[1]]
    totals = (_weights(len(sums)) @ distinct.T).astype(float)[:, place_of]
    resampled = ratio(totals.reshape(RESAMPLES, -1, 2), metrics[0].exponential)  # [RESAMPLES, metrics]
    cuts = np.cumsum([len(seeds) for seeds in systems])[:-1]
    parts = zip(systems, np.split(sums, cuts, axis=1), np.split(resampled, cuts, axis=1), strict=True)
    return [_Sample(seeds, own, values.mean(axis=1)) for seeds, own, values in parts]


@lru_cache(maxsize=2)
def _weights(units: int) -> np.ndarray:
    """[RESAMPLES, units]: how often each resample draws each unit. The metrics of one table share them."""
    rng = np.random.default_rng(0)
    weights = np.empty((RESAMPLES, units), np.float32)
    for rows in np.split(weights, RESAMPLES // 100):
        drawn = rng.integers(units, size=rows.shape) + np.arange(len(rows))[:, None] * units
        rows[:] = np.bincount(drawn.ravel(), minlength=rows.size).reshape(rows.shape)
    return weights


@lru_cache(maxsize=16)
def _widening(units: float) -> np.ndarray:
    """The bootstrap is too narrow on few units. This widens it as Student's t widens the normal."""
    return np.sqrt(units / np.random.default_rng(1).chisquare(units - 1, RESAMPLES))


def _interval(resampled: np.ndarray, beyond: float = ALPHA / 2) -> tuple[float, float]:
    ordered = np.sort(resampled[np.isfinite(resampled)])  # quicker than np.percentile
    cut = int(len(ordered) * beyond)
    return float(ordered[cut]), float(ordered[-1 - cut])
