"""How unexpected each token of a conversation is to a model, and to one model more than another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from modeling.conversation.tokens import tokenize
from modeling.conversation.vocabulary import END, SPECIAL, UNKNOWN
from modeling.dialogue import Turn

if TYPE_CHECKING:
    from modeling.conversation.model import ConversationModel


@dataclass(frozen=True)
class Token:
    text: str
    bits: float  # −log2 p
    unknown: bool  # the model predicted "some unknown word", which is easier than predicting this one

    @property
    def ends_turn(self) -> bool:
        return self.text == SPECIAL[END]


def surprise(model: ConversationModel, turns: Sequence[Turn]) -> list[list[Token]]:
    """Each turn's tokens, and the end-of-turn token after them."""
    return [
        [
            Token(text, -float(log_probability) / math.log(2), number == UNKNOWN)
            for text, number, log_probability in zip(
                (*tokenize(turn.text), SPECIAL[END]),
                (*model.vocabulary.encode(turn.text), END),
                row,
                strict=True,
            )
        ]
        for turn, row in zip(turns, model.log_probabilities(turns), strict=True)
    ]


def advantage(ours: Token, theirs: Token) -> float | None:
    """Bits that our model saves. None where only one knows the word: they predict different things."""
    return theirs.bits - ours.bits if ours.unknown == theirs.unknown else None


def perplexity(tokens: Sequence[Token]) -> float:
    return 2 ** (sum(token.bits for token in tokens) / len(tokens))
