import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import label_ranking_average_precision_score, top_k_accuracy_score

from modeling.conversation.candidates import Example, draw_examples, recalls, share_of_top
from modeling.conversation.fusion import fit_weights
from modeling.conversation.overlap import fit_idf
from modeling.conversation.scorers import Scorers
from modeling.conversation.tokens import tokenize
from modeling.progress import silent
from tests.chats import chats, random_model

CHATS = chats(12)


def measure(scores):
    examples = [Example(row // 5, 1, ()) for row in range(len(scores))]
    return {name: metric.figure for name, metric in recalls(scores, examples, "").items()}


def scorers_of(name):
    model = random_model(name)
    return Scorers(model, CHATS, model.encode(CHATS), draw_examples(CHATS, 20)[0], map, silent, None)


@given(st.integers(0, 1000), st.integers(1, 8))
def test_candidates_follow_the_protocol(seed, count):
    conversations = chats(count, seed)
    examples, dropped = draw_examples(conversations)
    assert len(examples) + dropped == 5 * count
    drawn = {(example.conversation, example.turn): example.candidates for example in examples}
    for c, t in np.ndindex(count, 6):
        true = conversations[c].turns[t].text
        others = [turn.text for other in conversations[:c] + conversations[c + 1 :] for turn in other.turns]
        fitting = [
            text for text in others if text != true and abs(len(text.split()) - len(true.split())) <= 2
        ]
        assert ((c, t) in drawn) == (t > 0 and len(fitting) >= 9)
        if ten := drawn.get((c, t)):
            assert (ten[0], len(ten)) == (true, 10)
            assert all(ten.count(text) <= fitting.count(text) for text in ten[1:])


def test_supplied_distractors_are_used():
    conversations = chats(3)
    conversations[1].turns[4] = turn = replace(conversations[1].turns[4], distractors=tuple("abcdefghi"))
    assert draw_examples(conversations) == ([Example(1, 4, (turn.text, *"abcdefghi"))], 0)


def test_constant_and_random_scorers_rank_at_chance():
    chance = {"recall@1": 0.1, "recall@2": 0.2, "recall@5": 0.5, "mrr": sum(1 / r for r in range(1, 11)) / 10}
    constant, random = measure(np.zeros((50, 10))), measure(np.random.default_rng(0).random((5000, 10)))
    for name, expected in chance.items():
        assert constant[name].value == pytest.approx(expected)
        assert random[name].low < expected < random[name].high


def test_ties_earn_their_expected_share():
    scores = np.array([[1, 2, 1, 1, 0, 0, 0, 0, 0, 0]])
    assert [share_of_top(scores, k)[0] for k in (1, 2, 3, 4)] == pytest.approx([0, 1 / 3, 2 / 3, 1])


def test_recall_and_mrr_equal_scikit_learns():
    scores = np.random.default_rng(0).normal(size=(200, 10)) + np.eye(10)[0]
    found = measure(scores)
    assert found["recall@2"].value == pytest.approx(
        top_k_accuracy_score([0] * 200, scores, k=2, labels=range(10))
    )
    assert found["mrr"].value == pytest.approx(
        label_ranking_average_precision_score(np.eye(10)[[0] * 200], scores)
    )


@pytest.mark.parametrize("name", ["r-lda-conv", "copy-conv"])
def test_likelihood_and_pmi_equal_scoring_each_candidate_afresh(name):
    scorers = scorers_of(name)
    likelihood, pmi = scorers.likelihood(), scorers.pmi()
    for row, (c, t, candidates) in enumerate(scorers.examples):
        for column in (0, 9):
            reply = replace(CHATS[c].turns[t], text=candidates[column])
            given_context = scorers.model.log_probabilities([*CHATS[c].turns[:t], reply])[-1]
            alone = scorers.model.log_probabilities([reply])[0]
            assert likelihood[row, column] == pytest.approx(given_context.mean(), abs=1e-3)
            assert pmi[row, column] == pytest.approx(given_context.sum() - alone.sum(), abs=5e-3)


def test_tfidf_equals_scikit_learns():
    scorers, training = scorers_of("baseline"), chats(300, seed=1)
    scorers.model.arrays |= fit_idf(training)
    theirs = TfidfVectorizer(analyzer=tokenize, sublinear_tf=True)
    theirs.fit(" ".join(turn.text for turn in chat.turns) for chat in training)
    theirs.idf_ = theirs.idf_ - 1  # scikit-learn adds one to the textbook's weight
    for (c, t, candidates), found in zip(scorers.examples, scorers.tfidf(), strict=True):
        context = theirs.transform([" ".join(turn.text for turn in CHATS[c].turns[:t])])
        np.testing.assert_allclose(
            found, (theirs.transform(candidates) @ context.T).toarray()[:, 0], atol=2e-3
        )


def test_fusion_recovers_the_weights_that_made_the_choices():
    rng = np.random.default_rng(0)
    features, true = rng.normal(size=(4000, 10, 3)) * [1, 10, 0.1], np.array([1, -0.1, 0])
    order = np.argsort(-(features @ true + rng.gumbel(size=(4000, 10))), axis=1)
    found = fit_weights(np.take_along_axis(features, order[..., None], axis=1))
    np.testing.assert_allclose((found - true) * [1, 10, 0.1], 0, atol=0.06)
