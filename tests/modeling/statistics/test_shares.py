import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from modeling.statistics.bootstrap import Units
from modeling.statistics.shares import share


@pytest.mark.parametrize(("wins", "games"), [(5, 5), (0, 12), (120, 200)])
def test_the_interval_is_close_to_wilsons_and_never_a_point(wins, games):
    figure = share(np.arange(games) < wins, Units(np.arange(games), games), "")
    assert figure.value == wins / games
    expected = proportion_confint(wins, games, method="wilson")
    assert (figure.low, figure.high) == pytest.approx(expected, abs=0.015 if 0 < wins < games else 1e-6)


def test_a_few_alike_units_give_no_false_certainty():
    figure = share([1, 0, 0] * 3 + [0, 0, 0], Units(np.repeat(np.arange(4), 3), 4), "")
    assert figure.high == pytest.approx(proportion_confint(3, 12, method="wilson")[1])
