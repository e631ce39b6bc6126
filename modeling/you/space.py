"""Turning features into points, with a vocabulary and scales learnt from training mentions only."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

import numpy as np
from scipy import sparse

from modeling.you.features import Features, Weights
from modeling.you.lexical_features import BY_RARITY


@dataclass(frozen=True)
class Points:
    """One point a row. Its coordinates are in two parts, since one is mostly zeros and one has none."""

    sparse: sparse.csr_array
    dense: np.ndarray

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, rows: np.ndarray | slice) -> Points:
        return Points(self.sparse[rows], self.dense[rows])

    @cached_property
    def squares(self) -> np.ndarray:
        return self.sparse.power(2).sum(axis=1) + np.square(self.dense).sum(axis=1)

    @cached_property
    def _columns(self) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
        """Most of a sparse product's work is in a few common columns, which BLAS does faster."""
        common = np.bincount(self.sparse.indices, minlength=self.sparse.shape[1]) > len(self) / 20
        return common, self.sparse[:, common].toarray().T, self.sparse[:, ~common].T.tocsr()

    def variance(self) -> float:
        centre = np.concatenate([self.sparse.mean(axis=0), self.dense.mean(axis=0)])
        return float(self.squares.mean() - centre @ centre)

    def kernel(self, others: Points, gamma: float) -> np.ndarray:
        """The RBF kernel exp(-gamma |x - y|²): [others, self]."""
        common, common_part, rare_part = self._columns
        values = (others.sparse[:, ~common] @ rare_part).toarray()
        values += others.sparse[:, common].toarray() @ common_part
        if self.dense.size:
            values += others.dense @ self.dense.T
        values *= 2
        values -= self.squares
        values -= others.squares[:, None]
        values *= gamma
        return np.exp(values, out=values)


@dataclass(frozen=True)
class Space:
    weights: Weights
    vocabularies: dict[str, list[str]]  # of the named blocks
    scales: dict[str, np.ndarray]  # of every block: a factor for each column
    centres: dict[str, np.ndarray]  # of the blocks of numbers

    @classmethod
    def fit(cls, features: Features, rows: np.ndarray, weights: Weights) -> Space:
        vocabularies, scales, centres = {}, {}, {}
        for block, weight in weights.items():
            if block in features.names:
                counts = Counter(chain.from_iterable(features.names[block][row] for row in rows))
                vocabularies[block] = sorted(counts)
                seen = np.array([counts[name] for name in vocabularies[block]], np.float32)
                rarity = 1 + np.log((1 + len(rows)) / (1 + seen))
                scales[block] = rarity if block in BY_RARITY else np.ones_like(seen)
            else:
                known = np.ma.masked_invalid(features.numbers[block][rows].astype(np.float32))
                spread = known.std(axis=0)
                share = (weight / known.shape[1]) ** 0.5 if weight else 1
                centres[block] = known.mean(axis=0).filled(0).astype(np.float32)
                scales[block] = (share / np.ma.masked_less(spread, 1e-6)).filled(0).astype(np.float32)
        return cls(weights, vocabularies, scales, centres)

    def points(self, features: Features, rows: np.ndarray) -> Points:
        named = [sparse.csr_array((len(rows), 1), dtype=np.float32)]  # there may be no other column
        numbers = [np.empty((len(rows), 0), np.float32)]
        for block in self.weights:
            if block in self.vocabularies:
                named.append(self._named(block, [features.names[block][row] for row in rows]))
            else:
                centred = features.numbers[block][rows].astype(np.float32) - self.centres[block]
                numbers.append(np.nan_to_num(centred) * self.scales[block])
        return Points(sparse.hstack(named, format="csr"), np.hstack(numbers))

    @cached_property
    def _indexes(self) -> dict[str, dict[str, int]]:
        return {
            block: {name: i for i, name in enumerate(names)} for block, names in self.vocabularies.items()
        }

    def _named(self, block: str, names: list[list[str]]) -> sparse.csr_array:
        index = self._indexes[block]
        columns = np.fromiter(map(index.get, chain.from_iterable(names), repeat(-1)), np.int32)
        rows = np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, names)))[columns >= 0]
        columns = columns[columns >= 0]
        matrix = sparse.csr_array((self.scales[block][columns], (rows, columns)), (len(names), len(index)))
        if weight := self.weights[block]:
            lengths = np.sqrt(matrix.power(2).sum(axis=1) / weight)
            matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
        return matrix
