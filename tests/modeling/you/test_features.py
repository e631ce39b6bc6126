import pytest

from modeling.dialogue import TWO_WAY, Conversation, Word
from modeling.you import acts, paper_features
from modeling.you.examples import examples_in
from modeling.you.lexical_features import lexical
from modeling.you.passages import AFTER, BEFORE, BETWEEN, passages
from tests.senses import meetings, said


def alone(text, tagset="", **fields):
    return Conversation(turns=[said(text, **fields)], tagset=tagset)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't you think you guys could?", ["you", "you guys", "do you", "count of you", "count of you"]),
        ("If you mentioned your plan", ["you", "you say", "if you", "count of you", "count of your"]),
        ("what u heard, yourself", ["you", "you hear", "what you", "count of you", "count of yourself"]),
        ("You know", ["you", "you know", "count of you"]),
        ("yours", []),
    ],
)
def test_sentential_features(text, expected):
    assert paper_features.sentential(alone(text), 0) == expected


def test_the_tagger_stands_in_for_missing_parts_of_speech():
    assert paper_features.parts_of_speech(alone("I’m older than you are"), 0) == ["I VB", "JJR", "you VB"]
    assert paper_features.parts_of_speech(alone("they told me you lost"), 0) == ["PRP you", "you VB"]


def test_given_parts_of_speech_are_used():
    assert paper_features.parts_of_speech(alone("you book"), 0) == []
    given = alone("you book", words=(Word(0, 3, "PRP"), Word(4, 8, "VBP")))
    assert paper_features.parts_of_speech(given, 0) == ["you VB"]


def test_acts_reach_two_turns_back_and_elaboration_comes_from_the_raw_tag():
    turns = [
        said("a", act="b"),
        said("b", act="sv"),
        said("c", act="sd"),
        said("you", act="qy", raw_act="qy^e"),
    ]
    assert paper_features.dialogue_acts(Conversation(turns=turns, tagset="swda"), 3) == [
        *("i-0 swda qy", "i-1 swda sd", "i-2 swda sv", "question", "elaboration")
    ]


@pytest.mark.parametrize(
    ("tagset", "act", "text", "question"),
    [
        ("ami", "el.sug", "tell me", True),
        ("ami", "inf", "did you?", False),
        ("swda", "qw^d", "tell me", True),
        ("mrda", "s", "did you?", False),
        ("", "", "so um did you see it", True),
        ("", "", "how long have you waited", True),
        ("", "", "what you need is at http://example.org/?q=1", False),
    ],
)
def test_questions(tagset, act, text, question):
    conversation = alone(text, tagset, act=act)
    assert acts.is_question(conversation, conversation.turns[0]) is question


def test_the_oracle_reads_earlier_utterances_only():
    turns = [
        said("you", "generic"),
        said("you", "plural", "B"),
        said("yes", speaker="C"),
        said("you", "singular"),
    ]
    contexts = paper_features.oracle_context(Conversation(turns=turns), TWO_WAY)
    assert contexts[0] == ["i-1 N/A", "i-2 N/A", "speaker N/A", "labelled N/A"]
    assert contexts[3] == ["i-1 N/A", "i-2 referential", "speaker generic", "labelled referential"]


def test_passages_hold_each_mention_once_and_stay_short():
    examples = examples_in([*meetings(2, size=40), alone("x" * 5000 + " you " + "y" * 5000)])
    cut = list(passages(examples))
    assert [passage.text[at : at + 3] for passage in cut for at in passage.mentions] == ["you"] * len(
        examples
    )
    assert len(cut) < len(examples) / 3
    assert max(len(passage.text) for passage in cut) <= BEFORE + BETWEEN + AFTER


@pytest.mark.parametrize(("turns", "at_the_ends"), [(6, 0), (200, 79)])
def test_only_a_long_meeting_has_an_opening_and_a_closing(turns, at_the_ends):
    found = lexical(examples_in([Conversation(turns=[said("you")] * turns)]))["floor"]
    assert sum("opening or closing True" in names for names in found) == at_the_ends
