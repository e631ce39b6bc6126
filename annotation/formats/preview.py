"""A look at the start of the input, before anything is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from annotation.formats.archives import Source
from annotation.formats.base import Reading
from annotation.formats.reader import read_sources
from modeling.dialogue import Conversation
from modeling.errors import InputError

CONVERSATIONS = 3
TURNS = 8


@dataclass
class Preview:
    reading: Reading
    conversations: list[Conversation] = field(default_factory=list)  # cut to their first turns
    lengths: list[int] = field(default_factory=list)  # their whole number of turns
    problem: str = ""


def preview(sources: Sequence[Source], reading: Reading) -> Preview:
    seen = Preview(reading)
    conversations = read_sources(sources, reading)
    try:
        for conversation in conversations:
            seen.lengths.append(len(conversation.turns))
            conversation.turns = conversation.turns[:TURNS]
            seen.conversations.append(conversation)
            if len(seen.conversations) == CONVERSATIONS:
                break
    except InputError as error:
        seen.problem = str(error)
    return seen
