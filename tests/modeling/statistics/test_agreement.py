import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

from modeling.statistics.agreement import Ratings, overall, overall_and_by_class, pairs


def ratings(table, conversations=None):
    """A row for each item and a column for each rater; None is a missing rating."""
    entries = [(i, r, c) for i, row in enumerate(table) for r, c in enumerate(row) if c is not None]
    items, raters, classes = zip(*entries, strict=True) if entries else ((), (), ())
    return Ratings.of(
        items, raters, classes, items if conversations is None else np.take(conversations, items)
    )


def tables(cell):
    return st.integers(2, 4).flatmap(lambda n: st.lists(st.tuples(*[cell] * n), min_size=2, max_size=25))


complete, gappy = tables(st.integers(0, 3)), tables(st.none() | st.integers(0, 3))


def test_the_example_of_artstein_and_poesio(real_data):
    lines = (real_data / "agreement" / "artstein_poesio_example.txt").read_text().splitlines()
    raters, items, classes = zip(*map(str.split, lines), strict=True)
    example = Ratings.of(items, raters, classes, items)
    found = overall(example)
    values = found.observed, pairs(example)[0].kappa, found.fleiss_kappa, found.krippendorff_alpha
    assert [figure.value for figure in values] == pytest.approx([0.88, 0.8013, 0.7995, 0.8005], abs=5e-5)
    assert {figure.n for figure in values} == {100}


@given(complete)
def test_fleiss_matches_statsmodels_overall_and_by_class(table):
    assume(len(np.unique(table)) > 1)
    whole, by_class = overall_and_by_class(ratings(table))
    assert whole.fleiss_kappa.value == pytest.approx(fleiss_kappa(aggregate_raters(table)[0]))
    for name, found in by_class.items():
        binary = aggregate_raters(np.equal(table, name).astype(int))[0]
        assert found.fleiss_kappa.value == pytest.approx(fleiss_kappa(binary))


@given(gappy)
def test_alpha_matches_nltk_with_missing_ratings(table):
    shared = [row for row in table if len(row) - row.count(None) > 1]
    entries = [(r, i, c) for i, row in enumerate(shared) for r, c in enumerate(row) if c is not None]
    assume(len({c for *_, c in entries}) > 1)
    alpha = overall(ratings(table)).krippendorff_alpha
    assert (alpha.value, alpha.n) == (pytest.approx(AnnotationTask(entries).alpha()), len(shared))
    assert alpha.low is None or alpha.low <= alpha.value + 1e-9 <= 1 + 1e-6


@given(gappy)
def test_cohen_matches_scikit_learn_on_what_both_rated(table):
    rated = ratings(table)
    for pair in pairs(rated):
        both = [[row[r] for r in pair.raters] for row in table]
        a, b = zip(*(row for row in both if None not in row), strict=True)
        assert pair.observed.value == pytest.approx(np.mean(np.equal(a, b)))
        if len({*a, *b}) == 1:
            assert pair.value is pair.kappa.value is None
            continue
        assert pair.confusion.tolist() == confusion_matrix(a, b, labels=rated.classes).tolist()
        assert [pair.value, pair.kappa.value] == pytest.approx([cohen_kappa_score(a, b)] * 2)


def test_fleiss_weighs_items_equally_when_ratings_are_missing():
    # Agreement by item is 1, 1/3 and 0. The share of class 0 is (1 + 2/3 + 1/2) / 3. The last is unshared.
    found = overall(ratings([(0, 0, None), (0, 0, 1), (None, 0, 1), (1, None, None)]))
    chance = (13 / 18) ** 2 + (5 / 18) ** 2
    assert (found.observed.value, found.observed.n) == (pytest.approx(4 / 9), 3)
    assert found.fleiss_kappa.value == pytest.approx((4 / 9 - chance) / (1 - chance))


@pytest.mark.parametrize(
    ("table", "reason"),
    [([], "two annotators"), ([(0, None), (None, 1)], "two annotators"), ([(1, 1)] * 12, "one class")],
)
def test_undefined_says_why(table, reason):
    found = overall(ratings(table))
    for figure in (found.fleiss_kappa, found.krippendorff_alpha):
        assert figure.value is None
        assert reason in figure.reason


def noisy(rng, count, error):
    truth = rng.choice(3, count, p=[0.5, 0.3, 0.2])[:, None]
    return np.where(rng.random((count, 2)) < error, rng.integers(3, size=(count, 2)), truth)


def test_the_interval_of_independent_items_is_the_large_sample_one():
    pair = pairs(ratings(noisy(np.random.default_rng(0), 1500, 0.2)))[0]
    expected = cohens_kappa(pair.confusion)
    assert [pair.kappa.low, pair.kappa.high] == pytest.approx(
        [expected.kappa_low, expected.kappa_upp], abs=0.005
    )


def test_copies_within_a_conversation_do_not_narrow_the_interval():
    table = noisy(np.random.default_rng(0), 60, 0.3)
    once = overall(ratings(table)).fleiss_kappa
    copied = overall(ratings(np.repeat(table, 10, axis=0), np.repeat(range(60), 10))).fleiss_kappa
    assert (copied.low, copied.high, copied.n) == (pytest.approx(once.low), pytest.approx(once.high), 600)


def test_intervals_from_a_dozen_uneven_conversations_cover_the_truth():
    rng = np.random.default_rng(0)

    def draw(count):
        conversation = np.repeat(range(count), rng.lognormal(3.5, 0.6, count).astype(int) + 1)
        return noisy(rng, len(conversation), rng.beta(3, 17, count)[conversation, None]), conversation

    truth = cohen_kappa_score(*draw(5000)[0].T)
    figures = [pairs(ratings(*draw(12)))[0].kappa for _ in range(150)]
    assert 0.9 <= np.mean([figure.low <= truth <= figure.high for figure in figures]) <= 0.99


def test_few_conversations_are_resampled_by_utterance_and_say_so():
    figure = overall(ratings(noisy(np.random.default_rng(0), 50, 0.3), np.zeros(50))).fleiss_kappa
    assert figure.low < figure.value < figure.high
    assert "Utterances were resampled" in figure.note


def test_perfect_agreement_on_a_few_items_claims_no_certainty():
    observed = overall(ratings([(0, 0), (1, 1)] * 5)).observed
    assert (observed.value, observed.high) == (1, 1)
    assert observed.low == pytest.approx(0.6915, abs=1e-4)  # Clopper and Pearson, 10 of 10
