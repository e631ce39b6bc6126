"""Table 2 of the paper. Each group names the features that an utterance has, once per occurrence."""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise

from modeling.dialogue import Conversation, Turn
from modeling.you import acts
from modeling.you.tokens import tagged, tokens

_PATTERNS = {
    name: re.compile(f" (?:{pattern}) ")
    for name, pattern in {
        "you": "you",
        "you know": "you know",
        "you guys": "you guys",
        "you say": "you (?:say|said|tell|told|mention(?:ed)?|meant?|sound(?:ed)?)",
        "you hear": "you heard?",
        "do you": "(?:do|does|did|have|has|had|are|could|should|n't) you",
        "if you": "if you",
        "what you": "(?:which|what|where|when|how) you",
    }.items()
}
_COUNTED = ("you", "your", "yourself")
_MOST_COUNTED = 50  # each mention holds its utterance's list, so without a bound memory is quadratic
NOT_APPLICABLE = "N/A"


def sentential(conversation: Conversation, position: int) -> list[str]:
    words = tokens(conversation.turns[position].text)
    text = f" {' '.join(words)} "
    present = [name for name, pattern in _PATTERNS.items() if pattern.search(text)]
    return present + [f"count of {word}" for word in words if word in _COUNTED][:_MOST_COUNTED]


def parts_of_speech(conversation: Conversation, position: int) -> list[str]:
    words = tagged(conversation.turns[position])
    found = {"JJR" for _, tag in words if tag == "JJR"}
    for (word, tag), (next_word, next_tag) in pairwise(words):
        if word == "you" and next_tag.startswith("VB"):
            found.add("you VB")
        if word in ("i", "we") and next_tag.startswith("VB"):
            found.add("I VB")
        if tag.startswith("PRP") and next_word == "you":
            found.add("PRP you")
    return sorted(found)


def question_act(conversation: Conversation, position: int) -> list[str]:
    return ["question"] if acts.is_question(conversation, conversation.turns[position]) else []


def question_mark(conversation: Conversation, position: int) -> list[str]:
    return ["?"] if acts.has_question_mark(conversation.turns[position].text) else []


def dialogue_acts(conversation: Conversation, position: int) -> list[str]:
    """A tag means something only within its tag set, so that is part of its name."""
    names = [
        f"i-{back} {conversation.tagset} {turn.act}" for back, turn in _last_three(conversation, position)
    ]
    elaboration = ["elaboration"] if acts.is_elaboration(conversation.turns[position]) else []
    return names + question_act(conversation, position) + elaboration


def coarse_acts(conversation: Conversation, position: int) -> list[str]:
    """What stands in for the tags of an unknown tag set, or for none: question or not."""
    turns = _last_three(conversation, position)
    return [f"i-{back} question" for back, turn in turns if acts.is_question(conversation, turn)]


def _last_three(conversation: Conversation, position: int) -> list[tuple[int, Turn]]:
    return [(back, conversation.turns[position - back]) for back in range(min(position, 2) + 1)]


def oracle_context(conversation: Conversation, class_of: Mapping[str, str]) -> list[list[str]]:
    """For every turn, the gold classes of earlier ones. A turn has the class of its last gold mention."""
    before = before_that = last_labelled = NOT_APPLICABLE
    by_speaker: dict[str, str] = {}
    contexts = []
    for turn in conversation.turns:
        own = by_speaker.get(turn.speaker, NOT_APPLICABLE)
        contexts.append(
            [f"i-1 {before}", f"i-2 {before_that}", f"speaker {own}", f"labelled {last_labelled}"]
        )
        classes = [class_of[each.gold] for each in turn.mentions if each.gold and each.gold in class_of]
        before_that, before = before, classes[-1] if classes else NOT_APPLICABLE
        by_speaker[turn.speaker] = before
        if classes:
            last_labelled = before
    return contexts


COARSE_DA = "coarse DA"
OF_UTTERANCE: dict[str, Callable[[Conversation, int], list[str]]] = {
    "Sent": sentential,
    "POS": parts_of_speech,
    "DA": dialogue_acts,
    COARSE_DA: coarse_acts,
    "Q_DA": question_act,
    "QM": question_mark,
}
