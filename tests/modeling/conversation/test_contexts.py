from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.conversation.contexts import Context, draw_contexts, sensible_cut
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError


def conversation(*lines, id=""):
    return Conversation(id=id, turns=[Turn(*line.split(": "), "poster") for line in lines])


def test_a_sensible_cut_comes_before_a_real_answer():
    talk = conversation("A: help", "B: with what then, friend", "A: sound", "A: it is gone now", "B: ok")
    assert sensible_cut(talk) == 1
    talk.turns.append(Turn("A", "what should I try first"))
    assert Context(talk, sensible_cut(talk)).truth.text == "what should I try first"


def test_one_turn_is_a_context_with_no_next_turn():
    talk = conversation("A: hello")
    assert (sensible_cut(talk), Context(talk, 1).truth) == (1, None)
    with pytest.raises(InputError, match="1 turns"):
        Context(talk, 2)


@given(st.lists(st.integers(1, 12), max_size=6), st.integers(1, 40), st.integers(0, 9), st.integers(0, 4))
def test_contexts_are_spread_over_conversations_and_kept_apart(lengths, count, seed, gap):
    talks = [conversation(*["A: so"] * length, id=str(i)) for i, length in enumerate(lengths)]
    drawn = draw_contexts(talks, ["poster"], count, seed, gap)
    assert drawn == draw_contexts(talks, ["poster"], count, seed, gap)
    assert all(context.turns and context.truth for context in drawn)
    used = Counter(context.conversation.id for context in drawn)
    assert len(used) == min(count, sum(length > 1 for length in lengths))
    for key in used:
        cuts = sorted(context.cut for context in drawn if context.conversation.id == key)
        assert all(later - earlier > gap for earlier, later in pairwise(cuts))
    if not gap:
        assert len(drawn) == min(count, sum(lengths) - len(lengths))
