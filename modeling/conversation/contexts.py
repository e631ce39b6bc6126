"""Conversations cut short: what a model replies to, and the turn that really came next."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

SHOWN_TURNS = 20  # of a context, to someone who reads many


@dataclass(frozen=True)
class Context:
    conversation: Conversation
    cut: int  # how many turns come before the reply

    def __post_init__(self) -> None:
        if not 0 <= self.cut <= len(self.conversation.turns):
            raise InputError(
                f"The conversation has {len(self.conversation.turns):,} turns: cut it within them."
            )

    @property
    def turns(self) -> list[Turn]:
        return self.conversation.turns[: self.cut]

    @property
    def truth(self) -> Turn | None:
        return next(iter(self.conversation.turns[self.cut : self.cut + 1]), None)


def opens_well(conversation: Conversation) -> bool:
    """It starts with a real question, and someone else takes it up."""
    turns = conversation.turns
    asks = len(turns) > 3 and "?" in turns[0].text and len(turns[0].text.split()) >= 8
    return asks and turns[1].speaker != turns[0].speaker


def sensible_cut(conversation: Conversation) -> int:
    """Early, but after the subject is set, and where someone else answers with more than a word or two."""
    turns = conversation.turns

    def merit(cut: int) -> tuple[bool, bool, bool, int]:
        answers = turns[cut].speaker != turns[cut - 1].speaker
        return answers, len(turns[cut].text.split()) >= 4, cut >= 3, -cut

    return max(range(1, len(turns)), key=merit, default=len(turns))


def draw_contexts(
    conversations: Sequence[Conversation], roles: Collection[str], count: int, seed: int, gap: int = 0
) -> list[Context]:
    """Up to `count` contexts whose next turn is in one of `roles`.

    No conversation is cut twice until each is cut once.
    At least `gap` turns lie between the next turns of two contexts of one conversation.
    """
    rng = random.Random(seed)

    def contexts_of(conversation: Conversation) -> list[Context]:
        turns = enumerate(conversation.turns)
        cuts = [cut for cut, turn in turns if cut and turn.role in roles and turn.text.strip()]
        if cuts:
            cuts = cuts[rng.randrange(min(gap + 1, len(cuts))) :: gap + 1]
        return [Context(conversation, cut) for cut in rng.sample(cuts, len(cuts))]

    rounds = zip_longest(*map(contexts_of, rng.sample(conversations, len(conversations))))
    return list(islice(filter(None, chain.from_iterable(rounds)), count))
