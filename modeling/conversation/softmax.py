"""The exact softmax, in memory that does not grow with the number of tokens."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from modeling.conversation.compute import multiplier
from modeling.conversation.networks import Reading

# Tokens by words. A tile of logits stays in the CPU's cache.
TILE = {"cpu": (768, 512), "cuda": (2048, 32768)}
_TINY = 1e-30
# Subtracting the largest logit takes two more passes. Within e to this power, float32 has no need of it.
_SAFE = 30
_BITS = math.log2(math.e)


def evidence(reading: Reading, targets: Tensor) -> tuple[Tensor, ...]:
    """Features [B, T, D] and targets; with a pointer, also its `odds` [B, T, 2] for `mix`."""
    if (pointer := reading.pointer) is None:
        return reading.features, targets
    copied = (pointer.weights * (pointer.words[:, None, :] == targets[:, :, None])).sum(dim=-1)
    return reading.features, targets, torch.stack([pointer.share, copied], dim=-1)


def mix(from_softmax: Tensor, odds: Tensor) -> Tensor:
    """log(share * softmax + copied), given the log of the softmax."""
    share, copied = (odds + _TINY).log().unbind(dim=-1)
    return torch.logaddexp(from_softmax + share, copied)


def of_targets(output: nn.Linear, found: Iterable[Tensor], prefixes: Sequence[int] | None = None) -> Tensor:
    """The log probability of N targets, from their `evidence`. Without odds, log softmax(W_tau f).

    Targets with one number in `prefixes` follow the same words, and share the sum over the vocabulary.
    """
    features, targets, *odds = found
    values = (output.weight[targets] * features).sum(dim=1) + output.bias[targets]
    if prefixes is None:
        values -= _log_normalisers(output, features)
    else:
        _, first, alike = map(torch.from_numpy, np.unique(prefixes, return_index=True, return_inverse=True))
        values -= _log_normalisers(output, features[first])[alike]
    return mix(values, *odds) if odds else values


def of_next_word(output: nn.Linear, reading: Reading) -> Tensor:
    """The log probability of every word at the last position: [B, V]"""
    values = output(reading.features[:, -1]).log_softmax(dim=-1)
    if (pointer := reading.pointer) is None:
        return values
    copied = torch.zeros_like(values).scatter_add_(1, pointer.words, pointer.weights[:, -1])
    return mix(values, torch.stack([pointer.share[:, -1:].expand_as(copied), copied], dim=-1))


def _log_normalisers(output: nn.Linear, features: Tensor) -> Tensor:
    """log sum exp of each token's logits."""
    tokens, words = TILE[features.device.type]
    weights, biases = output.weight.split(words), output.bias.split(words)
    factors, moderate = output.bias.exp().split(words), (output.bias.abs() < _SAFE).all()

    def directly(rows: Tensor) -> Tensor:
        """In base 2, which torch does more quickly on a CPU, and with the bias as a factor of the sum."""
        padded = nn.functional.pad(rows * _BITS, (0, 0, 0, -len(rows) % 32))  # few shapes, few kernels
        times_rows, sums = multiplier(padded, words), padded.new_zeros(len(padded))
        for weight, factor in zip(weights, factors, strict=True):
            sums.addmv_(times_rows(weight).exp2_().T, factor)
        return sums[: len(rows)].log()

    def of(rows: Tensor) -> Tensor:
        if moderate and ((result := directly(rows)).abs() < _SAFE).all():
            return result
        tiles = (torch.addmm(bias, rows, weight.T) for weight, bias in zip(weights, biases, strict=True))
        return torch.stack([logits.logsumexp(dim=1) for logits in tiles]).logsumexp(dim=0)

    return torch.cat([of(rows) for rows in features.split(tokens)])
