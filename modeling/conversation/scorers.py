"""Ways to score the ten candidates of each example. Higher is better."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modeling.conversation import ranking
from modeling.conversation.candidates import Example
from modeling.conversation.compute import Mapper
from modeling.conversation.corpus import Corpus
from modeling.conversation.model import ConversationModel
from modeling.dialogue import Conversation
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
