import numpy as np
import pytest
from scipy import stats

from modeling.statistics.bootstrap import Units, tail
from modeling.statistics.metric import ratio_metric


@pytest.mark.parametrize("units", [8, 12, 50, 10_000])
def test_the_tail_widens_as_student_s_t_does(units):
    expected = np.sqrt(units / (units - 1)) * stats.t.ppf(0.975, units - 1)
    assert stats.norm.isf(tail(units)) == pytest.approx(expected, abs=0.01)


def test_accuracy_on_a_dozen_uneven_conversations_covers_the_truth():
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        conversation = np.repeat(range(12), rng.lognormal(4.5, 0.6, 12).astype(int) + 1)
        right = rng.random(len(conversation)) < rng.beta(32, 8, 12)[conversation]
        units = Units(conversation, 12)
        figure = ratio_metric(right, np.ones(len(right)), units, signature="", reason="").figure
        covered.append(figure.low <= 0.8 <= figure.high)
    assert 0.92 <= np.mean(covered) <= 0.99
