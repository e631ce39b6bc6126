"""The decoders, on bigram models small enough to search exhaustively."""

from collections import Counter
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling.conversation.decoding import DECODER_TITLES, Decoding
from modeling.conversation.generation import draw, generate
from modeling.conversation.vocabulary import END, SPECIAL, UNKNOWN, Vocabulary
from modeling.dialogue import Turn
from modeling.errors import InputError

CONTEXT = [Turn("A", "hello", "poster")]


class Memory(NamedTuple):
    has_context: bool

    def select(self, rows):
        return self


class Bigrams:
    def __init__(self, seed, words="abc", favourite=None):
        self.vocabulary = Vocabulary([*SPECIAL, *words])
        logits = np.random.default_rng(seed).normal(size=(2, *[len(self.vocabulary)] * 2))
        if favourite is not None:
            logits[..., favourite] += 30
        self.tables = torch.tensor(logits, dtype=torch.float32).log_softmax(-1)

    def read(self, turns):
        return Memory(bool(turns))

    def step(self, state, tokens, role):
        return self.tables[int(state.has_context)][tokens].clone(), state

    def score(self, state, replies, role):
        table = self.tables[int(state.has_context)].numpy()
        return [np.array([table[pair] for pair in pairwise([END, *reply, END])]) for reply in replies]

    def mean(self, text, context=True):
        return self.score(Memory(context), [self.vocabulary.encode(text)], "poster")[0].mean()


def texts(model, seed=0, count=1, **settings):
    return [reply.text for reply in generate(model, CONTEXT, "poster", Decoding(**settings), seed, count)]


@pytest.mark.parametrize("decoder", DECODER_TITLES)
@pytest.mark.parametrize("favourite", [END, UNKNOWN, 2])
def test_a_reply_is_never_empty_unknown_or_overlong(decoder, favourite):
    for text in texts(Bigrams(0, favourite=favourite), count=3, decoder=decoder, min_tokens=1, max_tokens=7):
        assert 1 <= len(text.split()) <= 7
        assert set(text.split()) <= set("abc")


@pytest.mark.parametrize("decoder", DECODER_TITLES)
def test_a_reply_ends_early_when_every_word_is_barred(decoder):
    [reply] = generate(Bigrams(0, "ab"), CONTEXT, "poster", Decoding(decoder=decoder, no_repeat=1))
    assert sorted(reply.text.split()) == ["a", "b"]
    assert -50 < reply.log_probability < 0


@given(st.integers(0, 999), st.sampled_from(list(DECODER_TITLES)), st.integers(2, 4))
def test_no_run_of_tokens_comes_twice(seed, decoder, n):
    words = texts(Bigrams(seed, "abcd", favourite=2), seed, decoder=decoder, no_repeat=n)[0].split()
    runs = [tuple(words[i : i + n]) for i in range(len(words) - n + 1)]
    assert len(runs) == len(set(runs)) > 0


@given(st.integers(0, 999))
def test_greedy_takes_the_likeliest_word_each_time(seed):
    model, tokens = Bigrams(seed), [END]
    while len(tokens) <= 5 and (len(tokens) == 1 or tokens[-1] != END):
        allowed = [2, 3, 4] if len(tokens) == 1 else [END, 2, 3, 4]
        tokens.append(max(allowed, key=lambda word: model.tables[1, tokens[-1], word]))
    limits = {"min_tokens": 1, "max_tokens": 5, "no_repeat": 0}
    assert texts(model, decoder="greedy", **limits) == [model.vocabulary.decode(tokens)]
    assert texts(model, decoder="top-k", top_k=1, **limits) == [model.vocabulary.decode(tokens)]


@given(st.integers(0, 999))
def test_a_wide_beam_finds_what_exhaustive_search_does(seed):
    model = Bigrams(seed, "ab")
    every = [" ".join(words) for length in (1, 2, 3) for words in product("ab", repeat=length)]
    decoding = Decoding(decoder="beam", beams=50, min_tokens=1, max_tokens=4, no_repeat=0)
    [reply] = generate(model, CONTEXT, "poster", decoding)
    assert reply.log_probability == pytest.approx(max(map(model.mean, every)), abs=1e-5)
    assert reply.log_probability == pytest.approx(model.mean(reply.text), abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"decoder": "temperature", "temperature": 1}, [0.1, 0.5, 0.15, 0.25]),
        ({"decoder": "temperature", "temperature": 0.5}, [0.029, 0.725, 0.065, 0.181]),
        ({"decoder": "top-k", "temperature": 1, "top_k": 2}, [0, 2 / 3, 0, 1 / 3]),
        ({"decoder": "top-p", "temperature": 1, "top_p": 0.8}, [0, 5 / 9, 1 / 6, 5 / 18]),
        ({"decoder": "top-p", "temperature": 1, "top_p": 0.01}, [0, 1, 0, 0]),
    ],
)
def test_words_are_drawn_as_often_as_they_should_be(settings, expected):
    rng, scores, decoding = np.random.default_rng(0), np.log([0.1, 0.5, 0.15, 0.25]), Decoding(**settings)
    counts = Counter(draw(scores, decoding, rng) for _ in range(3000))
    assert [counts[word] / 3000 for word in range(4)] == pytest.approx(expected, abs=0.025)
    assert set(counts) == set(np.flatnonzero(expected))


def test_mmi_orders_candidates_by_their_gain_from_the_context():
    model = Bigrams(1)
    replies = texts(model, count=8, candidates=20, mmi_weight=0.9, min_tokens=1, max_tokens=100, no_repeat=0)
    gains = [model.mean(text) - 0.9 * model.mean(text, context=False) for text in replies]
    assert len(set(replies)) == 8
    assert gains == sorted(gains, reverse=True)
    assert replies != sorted(replies, key=model.mean, reverse=True)


def test_the_seed_decides_the_reply():
    model = Bigrams(0, "abcdefgh")
    assert texts(model, seed=1) == texts(model, seed=1) != texts(model, seed=2)


def test_lengths_that_contradict_each_other_are_refused():
    with pytest.raises(InputError, match="above max_tokens"):
        Decoding.parse({"min_tokens": "9", "max_tokens": "3"})
