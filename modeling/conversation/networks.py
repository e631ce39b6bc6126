"""The four published networks: one LSTM over the whole conversation, and a choice of output head."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.conversation.corpus import Batch

Memory = tuple[Tensor, ...]  # all that a network carries forward, each part with the batch first; () at first
Drop = Callable[[Tensor], Tensor]


def keep_all(x: Tensor) -> Tensor:
    return x


class Pointer(NamedTuple):
    """A choice between the softmax and copying one of S earlier words."""

    share: Tensor  # [B, T] the probability left to the softmax
    weights: Tensor  # [B, T, S]
    words: Tensor  # [B, S]


class Reading(NamedTuple):
    features: Tensor  # [B, T, D] what W_tau multiplies
    memory: Memory
    pointer: Pointer | None = None


class Network(nn.Module):
    """The softmax itself is left to the caller, as training samples it and evaluation does not."""

    embedding: nn.Embedding
    output: nn.Linear  # W_tau
    lstm: nn.LSTM

    def forward(self, embedded: Tensor, batch: Batch, memory: Memory, drop: Drop = keep_all) -> Reading:
        raise NotImplementedError

    def read(self, batch: Batch, memory: Memory = ()) -> Reading:
        return self(self.embedding(batch.inputs), batch, memory)

    def recur(self, x: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        """Eq. 3 and 4: the state runs on from turn to turn. [B, T, K] -> [B, T, H]"""
        h, (hidden, cell) = self.lstm(x, (memory[0][None], memory[1][None]) if memory else None)
        return h, (hidden[0], cell[0])


class PaperNetwork(Network):
    """Baseline with no `roles` and no `topics`; R-Conv, LDA-Conv or R-LDA-Conv with them."""

    def __init__(self, words: int, embedding_size: int, hidden_size: int, roles: int, topics: int) -> None:
        super().__init__()
        width = hidden_size + topics
        self.embedding = nn.Embedding(words, embedding_size)
        self.lstm = nn.LSTM(embedding_size, hidden_size, batch_first=True)
        self.output = nn.Linear(width, words)
        self.role_matrices = nn.Parameter(torch.eye(width).repeat(roles, 1, 1)) if roles else None  # W_r
        nn.init.normal_(self.embedding.weight, std=0.1)

    def forward(self, embedded: Tensor, batch: Batch, memory: Memory, drop: Drop = keep_all) -> Reading:
        h, memory = self.recur(drop(embedded), memory)
        features = drop(h)  # Eq. 2: h
        if batch.topics.shape[-1]:
            features = torch.cat([features, batch.topics.to(h.dtype)], dim=-1)  # Eq. 9: [h; s]
        if self.role_matrices is not None:
            features = by_role(self.role_matrices, features, batch.roles)  # Eq. 6 and 10: W_r h, W_r [h; s]
        return Reading(features, memory)


def by_role(matrices: Tensor, x: Tensor, roles: Tensor) -> Tensor:
    """`matrices[role] @ x` at each position. Roles are few, so one product with them all is quickest."""
    products = functional.linear(x, matrices.flatten(0, 1)).flatten(0, 1).view(-1, matrices.shape[1])
    rows = torch.arange(roles.numel(), device=x.device) * len(matrices) + roles.flatten()
    return products.index_select(0, rows).view(*roles.shape, -1)
