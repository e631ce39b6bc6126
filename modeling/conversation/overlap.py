"""How much a candidate resembles its context, in words or in any other kind of vector."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from modeling.conversation.cache import Arrays
from modeling.conversation.candidates import Example
from modeling.conversation.tokens import tokenize
from modeling.dialogue import Conversation

# Hashed, so that words outside the vocabulary count too: names and file names are the best evidence.
BUCKETS = 1 << 18
KINDS: dict[str, dict[str, Any]] = {
    "words": {"analyzer": tokenize},
    "letters": {"analyzer": "char_wb", "ngram_range": (2, 4), "lowercase": False},
}
DOCUMENT_TURNS, MOST_DOCUMENTS = 10, 5000
CONTEXT_TURNS = 30
VIEWS = ("all", "last", "own", "other", "last own", "last other")


def count_terms(texts: Sequence[str], kind: str) -> sparse.csr_array:
    """[texts, BUCKETS]. Each distinct run between spaces is analysed once."""
    runs: dict[str, int] = defaultdict(count().__next__, {"": -1})
    columns = [[runs[run] + 1 for run in text.split()] for text in texts]
    hasher = HashingVectorizer(
        n_features=BUCKETS, alternate_sign=False, norm=None, dtype=np.float32, **KINDS[kind]
    )
    return _selection(columns, len(runs)) @ sparse.csr_array(hasher.transform(runs))


def fit_idf(conversations: Sequence[Conversation]) -> Arrays:
    """Smoothed inverse document frequencies. A document is ten turns, so a few long meetings will do."""
    starts = [(c, first) for c in conversations for first in range(0, len(c.turns), DOCUMENT_TURNS)]
    texts = [
        " ".join(turn.text for turn in c.turns[first : first + DOCUMENT_TURNS])
        for c, first in starts[:: -(-len(starts) // MOST_DOCUMENTS)]
    ]
    frequencies = {kind: np.bincount(count_terms(texts, kind).indices, minlength=BUCKETS) for kind in KINDS}
    return {
        f"idf.{kind}": np.log((2 + len(texts)) / (1 + df)).astype(np.float16)
        for kind, df in frequencies.items()
    }


class Comparison:
    """The distinct texts of some examples, and which of them make up each candidate and each context."""

    def __init__(self, conversations: Sequence[Conversation], examples: Sequence[Example]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        self.candidates = np.array([[numbers[text] for text in example.candidates] for example in examples])
        views = []
        for example in examples:
            *before, reply = conversations[example.conversation].turns[
                max(0, example.turn - CONTEXT_TURNS) : example.turn + 1
            ]
            every = [numbers[turn.text] for turn in before]
            own = [numbers[turn.text] for turn in before if turn.role == reply.role]
            other = [numbers[turn.text] for turn in before if turn.role != reply.role]
            views.append((every, every[-1:], own, other, own[-1:], other[-1:]))
        self.texts = list(numbers)
        self.contexts = {
            name: _selection([v[i] for v in views], len(numbers)) for i, name in enumerate(VIEWS)
        }

    def tfidf(self, kind: str, arrays: Arrays, views: Sequence[str]) -> list[np.ndarray]:
        """For each view of the context, its TF-IDF cosine with each candidate [examples, 10]."""
        counts, idf = count_terms(self.texts, kind), arrays[f"idf.{kind}"]

        def weigh(terms: sparse.csr_array) -> sparse.csr_array:
            weights = (1 + np.log(terms.data)) * idf[terms.indices]
            return normalize(
                sparse.csr_array((weights, terms.indices, terms.indptr), terms.shape)
            ).sorted_indices()

        vectors = weigh(counts)
        columns = [vectors[column] for column in self.candidates.T]
        contexts = (weigh(self.contexts[view] @ counts) for view in views)
        return [
            np.column_stack([(context * column).sum(axis=1) for column in columns]) for context in contexts
        ]

    def cosines(self, vectors: np.ndarray) -> list[np.ndarray]:
        """The same in every view, for unit vectors [texts, d]."""
        candidates = vectors[self.candidates]
        return [
            np.einsum("ecd,ed->ec", candidates, normalize(self.contexts[view] @ vectors)) for view in VIEWS
        ]


def _selection(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    """The matrix that adds up, for each row, the items that it lists."""
    columns = np.array([column for row in rows for column in row], np.int32)
    bounds = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, bounds), (len(rows), width))
