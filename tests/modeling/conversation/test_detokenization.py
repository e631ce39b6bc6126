import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.conversation.detokenization import as_a_model_writes, detokenize
from modeling.conversation.tokens import tokenize


@pytest.mark.parametrize(
    "text",
    [
        "ok, thanks! did it work?",
        'type "ls -l" (as root), then wait... :)',
        "edit /etc/fstab and/or reboot",
        "it's at 50%, and costs $5.",
    ],
)
def test_typed_text_comes_back_as_it_was(text):
    assert detokenize(tokenize(text)) == text


def test_a_true_turn_loses_its_capitals_and_odd_spacing():
    assert as_a_model_writes("Try  Synaptic , OK ?") == "try synaptic, ok?"


@given(st.lists(st.sampled_from([*"().,:;!?\"'/-#$8dp", "you", "org", "...", ":)"]), max_size=12))
def test_the_text_reads_as_the_same_tokens(tokens):
    assert tokenize(detokenize(tokens)) == tokens
