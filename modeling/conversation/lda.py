"""Fitting LDA: gensim's online variational Bayes, with the work on documents done in batches."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from gensim.models import LdaModel

from modeling.conversation.compute import Mapper
from modeling.conversation.corpus import Corpus
from modeling.conversation.topics import in_batches, infer, pad, topical_words

Bag = tuple[np.ndarray, np.ndarray]  # words [U] and their counts [1, U]

DOCUMENTS_TO_SEE = 60_000  # passes times conversations; a corpus larger than this is read once
MOST_PASSES = 10
CHUNK = 2000


class _BatchedLda(LdaModel):
    spread: Mapper

    def inference(self, chunk: list[Bag], collect_sstats: bool = False) -> tuple[np.ndarray, np.ndarray]:
        beta = torch.from_numpy(self.expElogbeta).T.contiguous()

        def expect(batch: np.ndarray) -> Any:
            words, counts = pad([chunk[index] for index in batch])
            gamma, theta, ratio = infer(counts, beta[words])
            return gamma[:, 0], words.flatten(), (ratio.mT * theta).flatten(0, 1)

        sizes = np.array([len(words) + 1 for words, _ in chunk])
        order = np.argsort(sizes, kind="stable")
        batches = in_batches(order, sizes[order])
        gammas, counts = np.empty((len(chunk), self.num_topics), np.float32), torch.zeros_like(beta)
        for batch, (gamma, words, expected) in zip(batches, self.spread(expect, batches), strict=True):
            gammas[batch] = gamma.numpy()
            counts.index_add_(0, words, expected)
        return gammas, (counts * beta).T.numpy()


class _Bags:
    """Each conversation as one document, in a shuffled order."""

    def __init__(self, corpus: Corpus, topical: np.ndarray) -> None:
        self.corpus = corpus
        self.numbers = np.where(topical, np.cumsum(topical) - 1, -1)

    def __len__(self) -> int:
        return len(self.corpus)

    def __iter__(self) -> Iterator[Bag]:
        for index in np.random.default_rng(0).permutation(len(self)):
            start, end = self.corpus.starts[index : index + 2]
            numbers = self.numbers[self.corpus.tokens[start:end]]
            words, counts = np.unique(numbers[numbers >= 0], return_counts=True)
            yield words, counts[None]


def fit_lda(corpus: Corpus, words: int, topics: int, spread: Mapper) -> np.ndarray:
    """`Topics.weights`. They depend on no run's seed, so every run on these conversations can share them."""
    topical = topical_words(corpus, words)
    weights = np.zeros((topics, words), np.float32)
    if topical.any():
        names = {number: str(number) for number in range(topical.sum())}
        lda = _BatchedLda(num_topics=topics, id2word=names, chunksize=CHUNK, eval_every=0, random_state=0)
        lda.spread = spread
        lda.update(_Bags(corpus, topical), passes=min(MOST_PASSES, math.ceil(DOCUMENTS_TO_SEE / len(corpus))))
        weights[:, topical] = lda.state.get_lambda()
    return weights
