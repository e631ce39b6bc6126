import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from modeling.statistics.comparison import compare, holm
from modeling.statistics.figure import Figure
from modeling.statistics.metric import Metric


def metric(numerators, denominators=1.0, signature="same", exponential=False):
    sums = np.column_stack(np.broadcast_arrays(numerators, denominators)).astype(float)
    value = sums[:, 0].sum() / sums[:, 1].sum()
    value = np.exp(value) if exponential else value
    return Metric(Figure(value, value, value, len(sums)), signature, sums, exponential)


def difference(reference, other):
    return compare([reference, other])[1].difference


@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_holm_matches_statsmodels(p_values):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gc.collect", lambda: 0)  # statsmodels collects on every call, which is slow
        assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@given(st.lists(st.floats(0, 9), min_size=2, max_size=12), st.integers(1, 3))
def test_identical_systems_give_p_of_one(losses, seeds):
    system = [metric(np.add(losses, seed), exponential=True) for seed in range(seeds)]
    found = difference(system, system)
    assert (found.figure.value, found.p, found.corrected_p, found.holds) == (0, 1, 1, False)


@pytest.mark.parametrize("units", [12, 300, 5000])
def test_agrees_with_the_paired_t_test_on_normal_scores(units):
    rng = np.random.default_rng(units)
    a = rng.normal(size=units) * 10  # shared variation, which only an unpaired test would see
    noise = rng.normal(size=units)
    b = a + noise - noise.mean() + 1.9 / units**0.5
    expected, found = stats.ttest_rel(b, a), difference([metric(a)], [metric(b)])
    assert found.p == pytest.approx(expected.pvalue, abs=0.015)
    interval = (found.figure.low, found.figure.high)
    assert interval == pytest.approx(expected.confidence_interval(), abs=0.15 / units**0.5)


def test_perplexity_interval_matches_scipys_paired_bootstrap():
    rng = np.random.default_rng(0)
    tokens = rng.integers(20, 300, 200)
    a = tokens * rng.normal(4.4, 0.4, 200)
    b = a + tokens * rng.normal(-0.03, 0.1, 200)

    def gap(a, b, tokens, axis):
        return np.exp(b.sum(axis) / tokens.sum(axis)) - np.exp(a.sum(axis) / tokens.sum(axis))

    expected = stats.bootstrap((a, b, tokens), gap, paired=True, method="percentile", random_state=rng)
    found = difference([metric(a, tokens, exponential=True)], [metric(b, tokens, exponential=True)]).figure
    assert found.value == pytest.approx(gap(a, b, tokens, 0))
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval, abs=0.08)


@pytest.mark.parametrize(("seeds", "seed_spread"), [(1, 0), (3, 1)])
def test_equal_systems_are_rarely_told_apart(seeds, seed_spread):
    rng = np.random.default_rng(0)

    def system():
        return [metric(rng.normal(size=12) + rng.normal() * seed_spread) for _ in range(seeds)]

    alarms = sum(difference(system(), system()).holds for _ in range(300))
    assert alarms <= stats.binom.ppf(0.975, 300, 0.05)


def test_a_few_lucky_conversations_prove_no_more_than_the_sign_test_allows():
    a = np.zeros(200)
    b = np.r_[np.ones(5), np.zeros(195)]
    assert difference([metric(a)], [metric(b)]).p == pytest.approx(stats.binomtest(5, 5).pvalue)


def test_a_clear_gain_survives_correction_among_a_hundred():
    a = np.random.default_rng(0).random(50)
    found = compare([[metric(a + step)] for step in range(100)])
    assert found[0].difference is None
    assert all(standing.difference.holds and standing.difference.at_floor for standing in found[1:])


def test_seeds_give_their_mean_and_standard_deviation():
    (standing,) = compare([[metric([0, 2]), metric([1, 3]), metric([5, 7])]])
    assert (standing.figure.value, standing.spread) == pytest.approx((3, 7**0.5))


def test_one_conversation_gives_no_p_value():
    found = difference([metric([1])], [metric([2])])
    assert (found.figure.value, found.figure.low, found.p, found.holds) == (1, None, None, False)


def test_different_signatures_are_refused():
    with pytest.raises(ValueError, match="signature"):
        compare([[metric([1, 2])], [metric([1, 2], signature="other")]])
