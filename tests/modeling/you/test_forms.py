import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.you.forms import find_mentions


def forms(text, spoken=False):
    return [text[mention.start : mention.end] for mention in find_mentions(text, spoken)]


@pytest.mark.parametrize(
    "form",
    [
        "you",
        "your",
        "yours",
        "yourself",
        "yourselves",
        "you're",
        "you’d",
        "You'll",
        "YOU'VE",
        "y'all",
        "Y’all",
    ],
)
@pytest.mark.parametrize("spoken", [True, False])
def test_every_form_is_found_whole(form, spoken):
    assert forms(f"😀 İ said {form}, didn't I", spoken) == [form]


@pytest.mark.parametrize("text", ["young bayou youtube yourname", "they'll all go", "you_tube", ""])
def test_longer_words_are_not_forms(text):
    assert forms(text) == []


@pytest.mark.parametrize(
    "text", ["thank u", "u there?", "is it ur disk", "ok...u win", "(U said so)", "for u.", "hi,u"]
)
def test_short_forms_count_in_chat_only(text):
    assert len(forms(text)) == 1
    assert forms(text, spoken=True) == []


@pytest.mark.parametrize(
    "text",
    [
        *(
            "sudo -u root",
            "chmod u+x it",
            "chmod g=u",
            r"PS1='\u@\h'",
            "in the U.S.",
            "a u-turn",
            "ctrl+u",
            "/u/",
        ),
        *("see http://example.org/u/1", "http://example.org/thank-you", "open /home/you/notes", "ls --ur"),
    ],
)
def test_options_paths_and_addresses_hold_no_mention(text):
    assert forms(text) == []


@pytest.mark.parametrize(
    ("text", "spoken", "marker"),
    [
        ("it was, you know, fine", True, True),
        ("it was, you know, fine", False, True),
        ("it was you know kind of fine", True, True),
        ("it was slow, you know?", False, True),
        ("do you know, by any chance", True, False),
        ("you know that it broke", True, False),
        ("you know how it is", True, False),
        ("as you know, it broke", True, False),
        ("I will let you know.", False, False),
        ("you know python?", False, False),
        ("you knowingly did", True, False),
    ],
)
def test_only_the_filler_is_a_marker(text, spoken, marker):
    assert [mention.marker for mention in find_mentions(text, spoken)] == [marker]


@given(
    st.lists(
        st.sampled_from(["you", "Your", "u", "know", " ", ",", "'re", "’", "é", "😀", "İ", "/", "\n"])
    ).map("".join)
)
def test_speech_matches_a_plain_search(text):
    plain = re.finditer(r"(?<!\w)(you're|your|you)(?!\w)", text, re.IGNORECASE)
    assert [(m.start, m.end) for m in find_mentions(text, True)] == [match.span() for match in plain]
