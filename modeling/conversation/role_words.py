"""Table 1 of the LSTM paper: the common words that each role uses most, relative to the others."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from modeling.conversation.tokens import tokenize

# The paper keeps words counted over 6,000 times in 216,000 conversations: about one token in 5,000.
_RAREST = 1 / 5000
_FEWEST = 5


class RoleWord(NamedTuple):
    word: str
    ratio: float  # p(word | role) / p(word | the other roles)
    own: int
    others: int


def count_words(turns: Iterable[tuple[str, str]]) -> dict[str, Counter[str]]:
    """From (role, text) to each role's tokens. No token spans a space, so each spelling is tokenized once."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for role, text in turns:
        spellings[role].update(text.split())
    counts = {role: Counter[str]() for role in spellings}
    for role, spelled in spellings.items():
        for spelling, times in spelled.items():
            for token in tokenize(spelling):
                counts[role][token] += times
    return {role: tokens for role, tokens in counts.items() if tokens}


def usual_minimum(counts: Mapping[str, Counter[str]]) -> int:
    return max(_FEWEST, round(_RAREST * sum(tokens.total() for tokens in counts.values())))


def role_words(tokens: Counter[str], everyone: Counter[str], min_count: int, top: int) -> list[RoleWord]:
    """One role's words, of those that `everyone` uses at least `min_count` times.

    A word that the others never use counts as half a use by them, which keeps its ratio finite.
    """
    size = tokens.total()
    rest = everyone.total() - size
    words = [
        RoleWord(word, own / size / (max(others, 0.5) / rest), own, others)
        for word, own in tokens.items()
        if rest and own + (others := everyone[word] - own) >= min_count
    ]
    return sorted((word for word in words if word.ratio > 1), key=lambda word: (-word.ratio, word.word))[:top]
