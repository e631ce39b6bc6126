"""A model's score, kept with what is needed to compare it with another model's."""

import hashlib
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from modeling.statistics.bootstrap import Units, resampled_totals, with_interval
from modeling.statistics.figure import Figure


@dataclass(frozen=True)
class Metric:
    """Metrics of equal `signature` were measured on the same items, so the rows of their `sums` pair up."""

    figure: Figure
    signature: str = ""  # empty for what is never compared, such as speed
    sums: np.ndarray | None = None  # [units, 2]: numerator and denominator
    exponential: bool = False  # the value is exp(ratio), as perplexity is


def signature_of(*parts: object) -> str:
    """A digest of whatever decides that two measurements are of the same thing."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]


def ratio(totals: np.ndarray, exponential: bool = False) -> np.ndarray:
    """[..., 2] -> [...], NaN where the denominator is zero."""
    with np.errstate(all="ignore"):
        quotient = totals[..., 0] / totals[..., 1]
        return np.exp(quotient) if exponential else quotient


def ratio_metric(
    numerators: ArrayLike,
    denominators: ArrayLike,
    units: Units,
    *,
    signature: str,
    reason: str,
    n: int | None = None,
    exponential: bool = False,
) -> Metric:
    """Accuracy, F, Recall@K and perplexity are each one sum over items divided by another.

    `n` is the summed denominator unless given. `reason` says why the ratio would be undefined.
    """
    if not units.count:
        return Metric(Figure(None, reason=reason), signature)
    sums = np.column_stack([units.sum(numerators), units.sum(denominators)])
    totals = sums.sum(axis=0)
    value = float(ratio(totals, exponential))
    resampled = ratio(resampled_totals(sums), exponential)
    figure = with_interval(value, resampled, round(totals[1]) if n is None else n, units, reason)
    return Metric(figure, signature, sums, exponential)
