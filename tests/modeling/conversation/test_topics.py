import numpy as np
import pytest
from gensim.models import LdaModel
from msgspec.structs import replace

from modeling.conversation import lda, topics
from modeling.conversation.topics import Topics
from tests.chats import SUBJECTS, chats, random_model


@pytest.fixture
def model():
    return random_model("lda-conv")


def test_inference_reaches_gensims_answer(model, monkeypatch):
    monkeypatch.setattr(topics, "ITERATIONS", 200)
    weights = model.topics.weights[:, 2:]
    names = dict(enumerate(model.vocabulary.words[2:]))
    theirs = LdaModel(num_topics=3, id2word=names, iterations=500, gamma_threshold=1e-7, random_state=0)
    theirs.state.sstats[:] = weights - theirs.eta
    theirs.sync_state()
    for chat in chats(5):
        tokens = model.corpus([chat]).tokens
        bag = list(zip(*np.unique(tokens[tokens > 1] - 2, return_counts=True), strict=True))
        gamma = theirs.inference([bag])[0][0]
        np.testing.assert_allclose(model.topics.mix(tokens), gamma / gamma.sum(), atol=2e-3)


def test_each_turn_gets_the_mix_of_the_turns_before_it(model):
    turns = chats(1, turns=70)[0].turns
    mixes = model.topic_mix(turns)
    assert mixes.shape == (71, 3)
    np.testing.assert_allclose(mixes[0], 1 / 3, atol=1e-3)
    for t in (1, 2, 31, 32, 33, 70):
        tokens = model.vocabulary.encode_turns(turn.text for turn in turns[:t])
        np.testing.assert_allclose(mixes[t], model.topics.mix(tokens), atol=1e-3)


def test_a_later_turn_changes_no_earlier_mix(model):
    turns = chats(1)[0].turns
    changed = model.topic_mix([*turns[:3], replace(turns[3], text="neta netb sounda " * 5), *turns[4:]])
    np.testing.assert_array_equal(changed[:4], model.topic_mix(turns)[:4])
    assert not np.allclose(changed[4], model.topic_mix(turns)[4], atol=0.01)


def test_batched_fitting_equals_gensims_own(model, monkeypatch):
    corpus, words = model.corpus(chats(60)), model.vocabulary.words
    subject = np.array([any(word in row for row in SUBJECTS) for word in words])
    monkeypatch.setattr(lda, "topical_words", lambda corpus, size: subject)
    monkeypatch.setattr(lda, "MOST_PASSES", 1)
    monkeypatch.setattr(topics, "ITERATIONS", 300)
    found = Topics(lda.fit_lda(corpus, len(words), 3, map), words)

    bags = [list(zip(ids, counts[0], strict=True)) for ids, counts in lda._Bags(corpus, subject)]
    names = {number: str(number) for number in range(subject.sum())}
    theirs = LdaModel(bags, 3, names, iterations=300, gamma_threshold=1e-7, eval_every=0, random_state=0)
    expected = theirs.state.get_lambda()
    assert np.abs(found.weights[:, subject] - expected).sum() < 0.03 * expected.sum()
    assert not found.weights[:, ~subject].any()
    assert found.top_words(1)[0][0][0] == np.array(words)[subject][expected[0].argmax()]
