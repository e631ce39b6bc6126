"""R-Conv as one would write it in plain PyTorch: nn.LSTM, a full softmax, fused Adam, bucketed batches."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from modeling.conversation.corpus import Corpus

BATCH_TOKENS = 1500
PADDING = -1
Sequence = tuple[Tensor, Tensor]  # a conversation's tokens, and the role of each


def sequences(corpus: Corpus) -> list[Sequence]:
    roles = torch.from_numpy(np.repeat(corpus.roles, np.diff(corpus.turn_starts)))
    lengths = corpus.lengths.tolist()
    return list(zip(torch.from_numpy(corpus.tokens).long().split(lengths), roles.split(lengths), strict=True))


def padded(conversations: list[Sequence]) -> Sequence:
    tokens, roles = zip(*conversations, strict=True)
    return pad_sequence(tokens, True, PADDING), pad_sequence(roles, True)


def batches(conversations: list[Sequence]) -> list[Sequence]:
    ordered, made = sorted(conversations, key=lambda conversation: -len(conversation[0])), []
    while ordered:
        size = max(1, BATCH_TOKENS // len(ordered[0][0]))
        made.append(padded(ordered[:size]))
        del ordered[:size]
    return [made[index] for index in np.random.default_rng(0).permutation(len(made))]


class PlainRConv(nn.Module):
    """It starts from the same kind of weights as Deixis does, and has no dropout, which slows one epoch."""

    def __init__(self, counts: np.ndarray, embedding_size: int, hidden_size: int, roles: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(counts), embedding_size)
        self.lstm = nn.LSTM(embedding_size, hidden_size, batch_first=True)
        self.role_matrices = nn.Parameter(torch.eye(hidden_size).repeat(roles, 1, 1))
        self.output = nn.Linear(hidden_size, len(counts))
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.output.bias.data = torch.from_numpy(np.log((counts + 1) / (counts + 1).sum())).float()

    def forward(self, tokens: Tensor, roles: Tensor, first: int = 0) -> Tensor:
        """The loss of each token from position `first` on. Padding is removed before the head."""
        h, _ = self.lstm(self.embedding(nn.functional.pad(tokens[:, :-1].clamp(min=0), (1, 0))))
        real = tokens[:, first:] != PADDING
        h, roles, targets = h[:, first:][real], roles[:, first:][real], tokens[:, first:][real]
        features = (h @ self.role_matrices.mT)[roles, torch.arange(len(h))]
        return nn.functional.cross_entropy(self.output(features), targets, reduction="none")

    def epoch(self, data: list[Sequence], bfloat16: bool = False) -> Iterator[int]:
        """Yields the number of tokens in each step."""
        optimizer = torch.optim.Adam(self.parameters(), lr=0.003, fused=True)
        for batch in data:
            with torch.autocast("cpu", enabled=bfloat16):
                losses = self(*batch)
            optimizer.zero_grad()
            losses.mean().backward()
            optimizer.step()
            yield len(losses)

    @torch.inference_mode()
    def perplexity(self, data: list[Sequence]) -> float:
        return float(torch.cat([self(*batch) for batch in data]).mean().exp())
