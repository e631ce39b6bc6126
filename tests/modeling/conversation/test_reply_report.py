import pytest

from modeling.conversation.contexts import Context
from modeling.conversation.reply_report import Said, describe
from modeling.conversation.role_recognition import role_recogniser
from modeling.dialogue import Conversation, Turn
from modeling.you.examples import examples_in

ROLES = ["poster", "responder"]


def said(role, text, true_role=None):
    turns = [Turn("A", "are you there", "poster"), Turn("B", "yes", true_role or role)]
    return Said(Context(Conversation(id=text, turns=turns), 1), role, text)


class QuestionsAreSingular:
    def predict(self, conversations):
        return [(e, "singular" if "?" in e.turn.text else "generic", 1) for e in examples_in(conversations)]


def values(figures):
    return {name: figure.value for name, figure in figures.items()}


def test_figures_match_a_count_by_hand():
    replies = [
        said("poster", "no no no"),
        said("responder", "did you save your work?"),
        said("responder", "you can save it"),
        said("responder", "fine, you know, fine", true_role="poster"),
    ]
    report = describe(
        replies, ROLES, lambda texts: ["poster"] * 2 + ["responder"] * 2, QuestionsAreSingular()
    )
    assert values(report[""]) == pytest.approx(
        {
            "length": 13 / 3,  # the fourth is not in the true turn's role
            "distinct-1": 9 / 13,
            "distinct-2": 9 / 10,
            "repetition": 1 / 10,
            "role_accuracy": (1 + 2 / 3) / 2,
            "generic": 100 / 19,
            "referential": 200 / 19,
        }
    )
    assert report["responder"]["referential"].value == pytest.approx(200 / 16)
    assert report["poster"]["referential"].value == 0


def test_what_cannot_be_measured_says_why():
    report = describe([said("poster", "ok")], ROLES, None, None)
    assert report["poster"]["length"].value == 1
    assert all(figure.value is None and figure.reason for figure in report["responder"].values())
    assert report["poster"]["distinct-2"].reason


def test_roles_are_recognised_however_rare():
    turns = [Turn("A", "thanks, my disk works", "poster")] * 2 + [
        Turn("B", "you should try it", "responder")
    ] * 30
    recognise = role_recogniser([Conversation(turns=turns)], ROLES)
    assert list(recognise(["Thanks", "you could"])) == ROLES
    assert role_recogniser([Conversation(turns=turns[2:])], ROLES) is None
