"""Bradley–Terry: system i beats system j with probability sigmoid(strength[i] − strength[j])."""

import numpy as np
from numpy.typing import ArrayLike

from modeling.statistics.bootstrap import Units, resampled_totals, with_interval
from modeling.statistics.figure import Figure

_PRIOR = 0.1  # wins given to each side of every pair, so that an unbeaten system's strength is finite


def fit(wins: np.ndarray) -> np.ndarray:
    """wins [..., n, n], of row over column -> strengths [..., n] that sum to zero, by Newton's method."""
    n = wins.shape[-1]
    wins = wins + _PRIOR * (1 - np.eye(n))
    games = wins + wins.swapaxes(-1, -2)
    strengths = np.zeros(wins.shape[:-1])
    for _ in range(100):
        chance = 1 / (1 + np.exp(strengths[..., None, :] - strengths[..., :, None]))
        gradient = (wins - games * chance).sum(axis=-1)
        weights = games * chance * (1 - chance)
        # Only differences matter, so the Hessian is singular; adding a constant pins the sum instead.
        hessian = np.eye(n) * weights.sum(axis=-1, keepdims=True) - weights + 1
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        strengths += step / np.maximum(1, np.abs(step).max(axis=-1, keepdims=True))
        if np.abs(step).max() < 1e-9:
            break
    return strengths


def strengths(
    first: ArrayLike, second: ArrayLike, share: ArrayLike, systems: int, units: Units
) -> list[Figure]:
    """Each system's strength, from games in which `first` took `share` (1, ½ or 0) from `second`."""
    first, second, share = np.asarray(first, int), np.asarray(second, int), np.asarray(share, float)
    wins = np.zeros((units.count, systems, systems))
    np.add.at(wins, (units.index, first, second), share)
    np.add.at(wins, (units.index, second, first), 1 - share)
    total = wins.sum(axis=0)
    played = np.bincount(np.concatenate([first, second]), minlength=systems)
    if not _connected(total + total.T):
        reason = "Too few pairs have been judged to link every system to the others."
        return [Figure(None, n=int(n), reason=reason) for n in played]
    resampled = fit(resampled_totals(wins.reshape(units.count, -1)).reshape(-1, systems, systems))
    figures = [with_interval(s, resampled[:, i], int(played[i]), units, "") for i, s in enumerate(fit(total))]
    if np.ptp(resampled, axis=0).max() > 1e-6:
        return figures
    return [
        Figure(each.value, n=each.n, note="The answers vary too little for an interval.") for each in figures
    ]


def _connected(games: np.ndarray) -> bool:
    return bool(np.linalg.matrix_power((games > 0) | np.eye(len(games), dtype=bool), len(games)).all())
