from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Self

import numpy as np

from modeling.conversation.tokens import tokenize

END, UNKNOWN = 0, 1
# Capitals, so that no lower-cased token can be taken for one.
SPECIAL = ("<END>", "<UNKNOWN>")


class Vocabulary:
    """The end-of-turn token, the unknown word, and then words from the commonest down."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def build(cls, texts: Iterable[str], size: int) -> tuple[Self, np.ndarray]:
        """The `size` commonest words of some turns, and those turns as one array with END after each."""
        seen: dict[str, int] = defaultdict(count().__next__)
        for word in SPECIAL:
            seen[word]
        stream = (seen[word] for text in texts for word in (*tokenize(text), SPECIAL[END]))
        tokens = np.fromiter(stream, np.int32)
        counts = np.bincount(tokens, minlength=len(seen)).tolist()
        words = sorted(list(seen)[len(SPECIAL) :], key=lambda word: (-counts[seen[word]], word))
        vocabulary = cls([*SPECIAL, *words[:size]])
        renumbered = np.array([vocabulary._ids.get(word, UNKNOWN) for word in seen], np.int32)
        return vocabulary, renumbered[tokens]

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, text: str) -> list[int]:
        return [self._ids.get(word, UNKNOWN) for word in tokenize(text)]

    def encode_turns(self, texts: Iterable[str]) -> np.ndarray:
        return np.fromiter((token for text in texts for token in (*self.encode(text), END)), np.int32)

    def decode(self, ids: Iterable[int]) -> str:
        return " ".join(self.words[index] for index in ids if index != END)
