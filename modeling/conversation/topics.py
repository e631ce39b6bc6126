"""Eq. 8: LDA fitted on the training conversations, and the topic mix s_t of the turns before each turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from modeling.conversation.compute import Mapper
from modeling.conversation.corpus import Corpus
from modeling.conversation.vocabulary import SPECIAL

ITERATIONS = 20  # always this many, so that a document's mix does not depend on the others in its batch
TURNS_AT_ONCE = 32
CELLS_AT_ONCE = 4096  # words of all documents in a batch; their topic weights then stay in the CPU's cache


@dataclass(frozen=True)
class Topics:
    weights: np.ndarray  # [M, V] the Dirichlet parameters of each topic; 0 for words that LDA ignores
    words: Sequence[str]

    def __len__(self) -> int:
        return len(self.weights)

    def top_words(self, count: int) -> list[list[tuple[str, float]]]:
        shares = self.weights / self.weights.sum(axis=1, keepdims=True).clip(min=1e-30)
        best = np.argsort(-shares, axis=1, kind="stable")[:, :count]
        return [
            [(self.words[word], float(share[word])) for word in row if share[word]]
            for row, share in zip(best, shares, strict=True)
        ]

    @cached_property
    def _beta(self) -> Tensor:
        """exp E[log p(word | topic)]: [V, M]"""
        weights = torch.from_numpy(self.weights)
        expected = (weights.digamma() - weights.sum(dim=1, keepdim=True).digamma()).exp()
        return torch.where(weights > 0, expected, 0).T.contiguous()

    def mix(self, tokens: np.ndarray) -> np.ndarray:
        """The topics of one stretch of text [M]; the prior if it is empty."""
        words, counts = np.unique(tokens, return_counts=True)
        return self._mixes([(words, counts[None])])[0][0]

    def before_turns(self, corpus: Corpus, spread: Mapper = map) -> np.ndarray:
        """s_t for every turn [turns, M]. Half precision, as a large corpus has millions of turns."""
        used = self.weights[0] > 0
        pieces = [
            (first, start, min(start + TURNS_AT_ONCE, end))
            for first, end in zip(corpus.first_turns[:-1], corpus.first_turns[1:], strict=True)
            for start in range(first, end, TURNS_AT_ONCE)
        ]
        sizes = np.array([corpus.turn_starts[end] - corpus.turn_starts[first] for first, _, end in pieces])
        mixes = np.empty((len(corpus.roles), len(self)), np.float16)

        def bags(first: int, start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
            bounds = corpus.turn_starts
            tokens = corpus.tokens[bounds[first] : bounds[end - 1]]
            places = np.flatnonzero(used[tokens])
            words, columns = np.unique(tokens[places], return_inverse=True)
            rows = np.searchsorted(bounds[start:end] - bounds[first], places, side="right")
            counts = np.bincount(rows * len(words) + columns, minlength=(end - start) * len(words))
            return words, counts.reshape(end - start, len(words)).cumsum(axis=0)

        def fill(batch: np.ndarray) -> None:
            for index, mix in zip(batch, self._mixes([bags(*pieces[i]) for i in batch]), strict=True):
                mixes[pieces[index][1] : pieces[index][2]] = mix

        order = np.lexsort((sizes, np.array([end - start for _, start, end in pieces])))
        list(spread(fill, in_batches(order, sizes[order] // 3 + 1)))
        return mixes

    def _mixes(self, documents: list[tuple[np.ndarray, np.ndarray]]) -> list[np.ndarray]:
        words, counts = pad(documents)
        gamma = infer(counts, self._beta[words])[0]
        mixes = (gamma / gamma.sum(dim=-1, keepdim=True)).numpy()
        return [mix[: len(counts)] for mix, (_, counts) in zip(mixes, documents, strict=True)]


def topical_words(corpus: Corpus, words: int) -> np.ndarray:
    """Which words LDA should see [V]: neither the special tokens nor the commonest, which have no subject."""
    counts = np.bincount(corpus.tokens, minlength=words)
    topical = counts <= max(5, len(corpus.tokens) / 1000)
    topical[: len(SPECIAL)] = False
    return topical


def in_batches(order: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    return np.split(order, np.flatnonzero(np.diff(np.cumsum(sizes) // CELLS_AT_ONCE)) + 1)


def pad(documents: list[tuple[np.ndarray, np.ndarray]]) -> tuple[Tensor, Tensor]:
    """Documents as words [U] with T rows of counts [T, U] -> words [B, U] and counts [B, T, U]."""
    rows, columns = (max(counts.shape[axis] for _, counts in documents) for axis in (0, 1))
    all_words = np.zeros((len(documents), columns), np.int64)
    all_counts = np.zeros((len(documents), rows, columns), np.float32)
    for index, (words, counts) in enumerate(documents):
        all_words[index, : len(words)] = words
        all_counts[index, : len(counts), : len(words)] = counts
    return torch.from_numpy(all_words), torch.from_numpy(all_counts)


def infer(counts: Tensor, beta: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The variational update that gensim runs on one document at a time, on many at once.

    counts [B, T, U] and beta [B, U, M] give gamma [B, T, M], and the two factors of the expected counts.
    """
    prior = 1 / beta.shape[-1]
    theta = counts.new_ones(*counts.shape[:2], beta.shape[-1])
    for _ in range(ITERATIONS):
        ratio = counts / (theta @ beta.mT + 1e-30)
        gamma = (ratio @ beta).mul_(theta).add_(prior)
        # exp(digamma(x)), from the series at x + 3: torch's own digamma is not vectorised.
        last, shifted = theta, gamma + 2.5
        steps = 1 / gamma + 1 / (gamma + 1) + 1 / (gamma + 2)
        theta = steps.clamp_(max=30).neg_().exp_().mul_(shifted + 1 / (24 * shifted))
    return gamma, last, ratio
