import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import LogisticRegression

from modeling.statistics.bootstrap import Units
from modeling.statistics.bradley_terry import fit, strengths

tallies = st.integers(2, 6).flatmap(
    lambda n: arrays(float, (n, n), elements=st.sampled_from([0, 0.5, 3, 200]))
)


@given(tallies)
def test_strengths_are_those_of_a_logistic_regression(wins):
    np.fill_diagonal(wins, 0)
    winners, losers = np.nonzero(1 - np.eye(len(wins)))
    leads, weights = np.eye(len(wins))[winners] - np.eye(len(wins))[losers], wins[winners, losers] + 0.1
    regression = LogisticRegression(alpha=1e-9, fit_intercept=False, solver="newton-cg", tol=1e-10)
    regression.fit([*leads, *-leads], [1] * len(leads) + [0] * len(leads), [*weights, *weights])
    [expected] = regression.coef_
    assert fit(wins) == pytest.approx(expected - expected.mean(), abs=1e-3)


def test_intervals_cover_the_strengths_that_played_the_games():
    rng, true = np.random.default_rng(0), np.array([1, 0, -1])
    first = rng.integers(3, size=900)
    second = (first + 1) % 3
    won = rng.random(900) < 1 / (1 + np.exp(true[second] - true[first]))
    figures = strengths(first, second, won, 3, Units(np.arange(900) // 3, 300))
    assert all(f.low < strength < f.high < f.low + 0.4 for f, strength in zip(figures, true, strict=True))
    assert sum(figure.n for figure in figures) == 1800


def test_an_unbeaten_system_has_a_finite_lead_and_claims_no_certainty():
    first, second = strengths([0] * 12, [1] * 12, [1] * 12, 2, Units(np.arange(12), 12))
    assert first.value - second.value == pytest.approx(np.log(12.1 / 0.1))
    assert first.low is None


@pytest.mark.parametrize("games", [0, 4])
def test_systems_that_never_met_are_not_ranked(games):
    figures = strengths([0] * games, [1] * games, [1] * games, 3, Units(np.arange(games), games))
    assert [figure.value for figure in figures] == [None] * 3
