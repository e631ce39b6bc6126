from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.conversation.role_words import count_words, role_words
from modeling.conversation.tokens import tokenize


def test_words_are_ranked_by_the_ratio_of_their_rates():
    counts = count_words(
        [("poster", "Help, help me"), ("poster", "thanks"), ("responder", "help you, you " * 2)]
    )
    everyone = counts["poster"] + counts["responder"]
    # The Poster has 5 tokens and the Responder 8.
    assert role_words(counts["poster"], everyone, 2, 15) == [("help", pytest.approx((2 / 5) / (2 / 8)), 2, 2)]
    first, second = role_words(counts["responder"], everyone, 2, 15)
    assert first == ("you", pytest.approx((4 / 8) / (0.5 / 5)), 4, 0)
    assert second == (",", pytest.approx((2 / 8) / (1 / 5)), 2, 1)
    assert [word.word for word in role_words(counts["poster"], everyone, 1, 2)] == ["me", "thanks"]


def test_a_lone_role_has_no_words_of_its_own():
    counts = count_words([("poster", "hello hello"), ("responder", " ")])
    assert list(counts) == ["poster"]
    assert role_words(counts["poster"], counts["poster"], 1, 15) == []


@given(st.lists(st.text("aB'.:)( \n", max_size=20)))
def test_counts_are_those_of_tokenizing_each_turn(texts):
    expected = Counter(token for text in texts for token in tokenize(text))
    assert count_words(("poster", text) for text in texts).get("poster", Counter()) == expected
