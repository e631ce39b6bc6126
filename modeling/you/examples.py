"""A mention together with the conversation around it: what a classifier is asked about."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from modeling.dialogue import Conversation, Mention, Turn


class Example(NamedTuple):
    conversation: Conversation
    position: int  # of its turn
    mention: Mention

    @property
    def turn(self) -> Turn:
        return self.conversation.turns[self.position]


def examples_in(conversations: Iterable[Conversation]) -> list[Example]:
    """Every mention, in the order of the talk."""
    return [
        Example(conversation, position, mention)
        for conversation in conversations
        for position, turn in enumerate(conversation.turns)
        for mention in turn.mentions
    ]


def by_conversation(examples: Iterable[Example]) -> Iterator[tuple[Conversation, list[Example]]]:
    """Each conversation with its examples, which must be adjacent."""
    for _, same in groupby(examples, key=lambda example: id(example.conversation)):
        group = list(same)
        yield group[0].conversation, group
