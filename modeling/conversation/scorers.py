"""Ways to score the ten candidates of each example. Higher is better."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from modeling.conversation import ranking
from modeling.conversation.candidates import Example
from modeling.conversation.compute import Mapper
from modeling.conversation.corpus import Corpus
from modeling.conversation.fusion import sentence_vectors
from modeling.conversation.model import ConversationModel
from modeling.conversation.overlap import KINDS, VIEWS, Comparison
from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.progress import Progress


@dataclass
class Scorers:
    """Each scorer is the method of its name, and gives [examples, 10]."""

    model: ConversationModel
    conversations: Sequence[Conversation]
    corpus: Corpus
    examples: Sequence[Example]
    spread: Mapper
    progress: Progress
    cache: Path | None

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(self.conversations, self.examples)

    @cached_property
    def _in_context(self) -> tuple[np.ndarray, np.ndarray]:
        return ranking.in_context(self.model, self.corpus, self.examples, self.spread, self.progress)

    @cached_property
    def _out_of_context(self) -> np.ndarray:
        return ranking.out_of_context(self.model, self.corpus, self.examples, self.spread)

    def likelihood(self) -> np.ndarray:
        """Per token, since a sum would favour the shortest."""
        totals, lengths = self._in_context
        return totals / lengths

    def pmi(self) -> np.ndarray:
        """How much likelier the context makes the reply, which does not reward blandness."""
        return self._in_context[0] - self._out_of_context

    def tfidf(self) -> np.ndarray:
        """The cosine of the reply's words with the context's. The network has no part in it."""
        return self._comparison.tfidf("words", self.model.arrays, ["all"])[0]

    def fused(self) -> np.ndarray:
        if "fusion" not in self.model.arrays:
            raise InputError(
                "This run has no weights for the fused scorer, which are fitted when it is trained."
            )
        # Not a matrix product, whose rounding could part two candidates that are the same.
        return (self.evidence() * self.model.arrays["fusion"]).sum(axis=-1)

    def evidence(self) -> np.ndarray:
        """What `fused` weighs [examples, 10, F]. Stored weights rely on the order."""
        comparison, encoder = self._comparison, self.model.settings.encoder
        # The encoder goes first, as it may be missing.
        features = comparison.cosines(sentence_vectors(comparison.texts, encoder, self.cache, self.spread))
        for kind in KINDS:
            features += map(np.sqrt, comparison.tfidf(kind, self.model.arrays, VIEWS))
        pmi, lengths = self.pmi(), self._in_context[1]
        return np.stack([*features, self.likelihood(), pmi, pmi / lengths], axis=-1)
