import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics
from sklearn.svm import SVC
from statsmodels.stats.proportion import proportion_confint

from modeling.dialogue import Prosody
from modeling.you.calibration import calibrate
from modeling.you.examples import examples_in
from modeling.you.features import blocks_of, describe
from modeling.you.folds import make_folds
from modeling.you.machine import Problem
from modeling.you.scoring import Scorer
from modeling.you.settings import LexicalSettings, SvmSettings
from modeling.you.tasks import TASKS
from tests.senses import meetings

EXAMPLES = examples_in(meetings(3, size=4))


@pytest.mark.parametrize("settings", [SvmSettings, LexicalSettings])
def test_the_stored_arrays_decide_as_scikit_learn_does(settings):
    examples, random = examples_in(meetings(10)), np.random.default_rng(0)
    for example in examples[5:]:
        example.mention.prosody = Prosody(*random.normal(100, 20, 6))
    chosen = settings.parse({"features": "Sent DA Prosodic"})
    blocks = blocks_of(chosen, tags=True)
    features, gold = describe(examples, blocks, chosen), random.integers(2, size=60)
    problem = Problem(features, np.arange(60), blocks)
    points = problem.space.points(features, np.arange(80))
    plain = np.hstack([points.sparse.toarray(), points.dense])
    expected = SVC(C=2, kernel="rbf", gamma=0.5 / plain[:60].var(axis=0).sum()).fit(plain[:60], gold)
    decided = problem.solve(gold, 2, cost=2).decide(features, np.arange(60, 80))
    assert decided[:, 1] == pytest.approx(expected.decision_function(plain[60:]), abs=5e-3)


def test_calibration_recovers_the_true_sharpness():
    random = np.random.default_rng(0)
    own, near = random.normal(size=(2, 20_000))
    gold = (random.random(20_000) < expit(2 * (1.5 * own + 0.5 * near))).astype(int)
    found = calibrate(np.column_stack([-own, own]), np.column_stack([-near, near]), gold)
    assert found == pytest.approx([1.5, 0.5], abs=0.06)


@pytest.mark.parametrize(("task", "classes", "average"), [("two-way", 2, "binary"), ("all", 4, "macro")])
@given(data=st.data())
def test_metrics_match_scikit_learn(task, classes, average, data):
    labels = st.lists(st.integers(0, classes - 1), min_size=12, max_size=12).map(np.array)
    gold, predicted = data.draw(labels), data.draw(labels)
    found = Scorer(EXAMPLES, gold, TASKS[task]).metrics(predicted)
    over = (
        {"labels": np.unique(gold), "zero_division": 0} if average == "macro" else {"zero_division": np.nan}
    )
    expected = metrics.precision_recall_fscore_support(gold, predicted, average=average, **over)[:3]
    values = np.array([found[name].figure.value for name in ("precision", "recall", "f1")], float)
    assert values == pytest.approx(expected, nan_ok=True)
    assert found["accuracy"].figure.value == pytest.approx(np.mean(gold == predicted))


@pytest.mark.parametrize(
    ("count", "unit", "whole"),
    [
        (8, "group", lambda example: example.conversation.group),
        (4, "conversation", lambda example: example.conversation.id),
        (1, "stretch of turns", lambda example: example.position),
    ],
)
def test_folds_keep_their_units_whole(count, unit, whole):
    examples = examples_in(meetings(count))
    folds = make_folds(examples, np.arange(len(examples)), 4, seed=0)
    assert (folds.unit, set(folds.of)) == (unit, {0, 1, 2, 3})
    assert len(set(zip(map(whole, examples), folds.of, strict=True))) == len(set(map(whole, examples)))


def test_a_dozen_right_answers_claim_no_certainty():
    gold = np.arange(12) % 2
    accuracy = Scorer(EXAMPLES, gold, TASKS["two-way"]).metrics(gold)["accuracy"].figure
    assert (accuracy.low, accuracy.high) == pytest.approx(proportion_confint(12, 12, method="wilson"))


def test_copies_of_a_conversation_share_a_fold():
    examples = examples_in(meetings(10, group="") + meetings(10, group="", id="copy"))
    originals, copies = np.split(make_folds(examples, np.arange(len(examples)), 5, seed=0).of, 2)
    assert originals.tolist() == copies.tolist()
