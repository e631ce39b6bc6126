"""Dialogue acts as the features need them, with a coarse question tagger for corpora that have none."""

import re

from modeling.dialogue import Conversation, Turn

_QUESTION_TAGS = {
    "ami": re.compile(r"el\."),
    "swda": re.compile(r"q|\^g"),
    "mrda": re.compile(r"q"),
}
_ELABORATION = re.compile(r"\^e(?![a-z])")

_OPENERS = r"(?:(?:and|but|so|or|well|okay|ok|oh|uh|um|yeah|yes|no|now|then|hi|hey)\b[\s,.]*)*"
_AUXILIARY = r"(?:do|does|did|is|are|was|were|have|has|can|could|will|would|should|shall|may|am)(?:n?['’]?t)?"
_SUBJECT = r"(?:you|u|i|we|they|he|she|there|anyone|anybody|someone)"
_INVERSION = re.compile(
    rf"\W*{_OPENERS}(?:{_AUXILIARY}\s+{_SUBJECT}|(?:is|does|was)\s+(?:it|that|this)"
    rf"|(?:what|which|where|when|why|who|how)(?:\s+\w+)?\s+(?:{_AUXILIARY}\s+{_SUBJECT}|about))\b",
    re.IGNORECASE,
)
_QUESTION_MARK = re.compile(r"\?(?!\w+=)")  # but not the one in a web address


def has_question_mark(text: str) -> bool:
    return bool(_QUESTION_MARK.search(text))


def looks_like_question(text: str) -> bool:
    """The coarse tagger: a question mark, or a question's word order at the start."""
    return has_question_mark(text) or bool(_INVERSION.match(text, 0, 200))


def question_is_given(conversation: Conversation, turn: Turn) -> bool:
    return bool(turn.act) and conversation.tagset in _QUESTION_TAGS


def is_question(conversation: Conversation, turn: Turn) -> bool:
    if question_is_given(conversation, turn):
        return bool(_QUESTION_TAGS[conversation.tagset].match(turn.act))
    return looks_like_question(turn.text)


def is_elaboration(turn: Turn) -> bool:
    """Read from the raw tag, since clustering SwDA's tags drops ^e."""
    return bool(_ELABORATION.search(turn.raw_act or turn.act))


def tagset_of(conversation: Conversation) -> str | None:
    """The name of its tag set, which may be empty, or None if it has no acts."""
    return conversation.tagset if any(turn.act for turn in conversation.turns) else None
