"""Two ways to apply gradients. Both step only the rows of the word tables that a batch used."""

from collections.abc import Sequence

import torch
from torch import Tensor

from modeling.conversation.gradients import Gradients, dense_parameters, word_tables
from modeling.conversation.networks import Network
from modeling.conversation.settings import ConversationSettings

# Adagrad's sums start here, so that a word's first, faint gradient does not move it a full step.
FIRST_SQUARES = (1e-4, 1e-2, 1.0)
LONGEST_GRADIENT = 5.0


class Optimizer:
    def __init__(self, network: Network, settings: ConversationSettings) -> None:
        self.settings = settings
        self.tables = [table.detach() for table in word_tables(network)]
        self.dense = [parameter.detach() for parameter in dense_parameters(network)]
        self.state: list[Tensor] = []  # what a checkpoint must hold

    def step(self, shards: Sequence[Gradients], conversations: int, pace: float) -> None:
        """Apply the gradients of the parts of one batch, at `pace` times the learning rates."""
        raise NotImplementedError

    def decay(self, share: float, pace: float) -> None:
        """Shrink the word vectors by as much of `word_decay` as falls to this `share` of an epoch."""
        if strength := self.settings.word_decay * share * pace:
            kept = 1 / (1 + strength * self._output_rates())
            for table in {table.data_ptr(): table for table in self.tables[:2]}.values():  # they may be tied
                table.mul_(kept)

    def _output_rates(self) -> Tensor | float:
        raise NotImplementedError


class Adaptive(Optimizer):
    """Adagrad with one sum of squares a word, and fused Adam for the rest."""

    def __init__(self, network: Network, settings: ConversationSettings) -> None:
        super().__init__(network, settings)
        self.squares = [
            t.new_full((len(t),), first) for t, first in zip(self.tables, FIRST_SQUARES, strict=True)
        ]
        self.means, self.variances = ([torch.zeros_like(p) for p in self.dense] for _ in range(2))
        self.steps = [p.new_zeros(()) for p in self.dense]
        self.state = [*self.squares, *self.means, *self.variances, *self.steps]

    def step(self, shards: Sequence[Gradients], conversations: int, pace: float) -> None:
        for shard in shards:
            for table, squares, (rows, gradient) in zip(self.tables, self.squares, shard.sparse, strict=True):
                by_row = gradient.view(len(rows), -1)
                squares.index_add_(0, rows, by_row.norm(dim=1).square_(), alpha=1 / by_row.shape[1])
                by_row.mul_(squares[rows].rsqrt_().mul_(-pace * self.settings.word_learning_rate)[:, None])
                table.index_add_(0, rows, gradient)
        # torch.optim.Adam would import torch's compiler, which takes longer than a small run.
        torch._foreach_add_(self.steps, 1)
        torch._fused_adam_(  # type: ignore[call-overload]
            *(self.dense, _summed(shards), self.means, self.variances, [], self.steps),
            lr=pace * self.settings.learning_rate,
            **{
                "beta1": 0.9,
                "beta2": 0.99,
                "weight_decay": 0.0,
                "eps": 1e-8,
                "amsgrad": False,
                "maximize": False,
            },
        )

    def _output_rates(self) -> Tensor:
        """A rare word has the highest, so it is the most shrunk."""
        return self.settings.word_learning_rate * self.squares[1].rsqrt()[:, None]


class Sgd(Optimizer):
    """The paper's optimiser, on the mean loss of a conversation, with the gradient clipped."""

    _rate = 0.0  # of the latest step, before its pace

    def step(self, shards: Sequence[Gradients], conversations: int, pace: float) -> None:
        dense = _summed(shards)
        sparse = []
        for parts in zip(*(shard.sparse for shard in shards), strict=True):
            rows, places = torch.cat([rows for rows, _ in parts]).unique(return_inverse=True)
            values = torch.cat([gradient for _, gradient in parts])
            sparse.append(
                (rows, values.new_zeros(len(rows), *values.shape[1:]).index_add_(0, places, values))
            )
        length = float(torch.nn.utils.get_total_norm([*dense, *(gradient for _, gradient in sparse)]))
        self._rate = self.settings.learning_rate / max(conversations, length / LONGEST_GRADIENT)
        rate = pace * self._rate
        for parameter, gradient in zip(self.dense, dense, strict=True):
            parameter.sub_(gradient, alpha=rate)
        for table, (rows, gradient) in zip(self.tables, sparse, strict=True):
            table.index_add_(0, rows, gradient, alpha=-rate)

    def _output_rates(self) -> float:
        return self._rate


def _summed(shards: Sequence[Gradients]) -> list[Tensor]:
    # Copied, because autograd may return one tensor for two parameters, or a transposed view.
    by_parameter = zip(*(shard.dense for shard in shards), strict=True)
    return [sum(others, first).contiguous() for first, *others in by_parameter]


OPTIMIZERS = {"adaptive": Adaptive, "sgd": Sgd}
