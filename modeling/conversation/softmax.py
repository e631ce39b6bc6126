"""The exact softmax, in memory that does not grow with the number of tokens."""

import math

import torch
from torch import Tensor, nn

from modeling.conversation.compute import linear
from modeling.conversation.networks import Reading

# Tokens by words. A tile of logits stays in the CPU's cache.
TILE = {"cpu": (384, 1024), "cuda": (2048, 32768)}
_TINY = 1e-30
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


def of_targets(output: nn.Linear, features: Tensor, targets: Tensor, odds: Tensor | None = None) -> Tensor:
    """The log probability of N targets, from their `evidence`. Without odds, log softmax(W_tau f)."""
    chosen = (output.weight[targets] * features).sum(dim=1) + output.bias[targets]
    tokens, words = TILE[features.device.type]
    tiles = list(zip(output.weight.split(words), (output.bias * _BITS).split(words), strict=True))
    values = chosen - torch.cat([_log_normaliser(rows, tiles) for rows in features.split(tokens)])
    return values if odds is None else mix(values, odds)


def of_next_word(output: nn.Linear, reading: Reading) -> Tensor:
    """The log probability of every word at the last position: [B, V]"""
    values = output(reading.features[:, -1]).log_softmax(dim=-1)
    if (pointer := reading.pointer) is None:
        return values
    copied = torch.zeros_like(values).scatter_add_(1, pointer.words, pointer.weights[:, -1])
    return mix(values, torch.stack([pointer.share[:, -1:].expand_as(copied), copied], dim=-1))


def _log_normaliser(features: Tensor, tiles: list[tuple[Tensor, Tensor]]) -> Tensor:
    """log sum exp of the logits. It works in base 2, which torch does four times as quickly on a CPU."""
    count = len(features)
    features = nn.functional.pad(
        features * _BITS, (0, 0, 0, -count % 32)
    )  # few shapes, few kernels to compile
    sums = torch.stack([linear(features, weight, bias).exp2_().sum(dim=1) for weight, bias in tiles])
    result = sums.sum(dim=0).log()
    # Subtracting the maximum first takes two more passes, and matters only near the ends of float32.
    if not (result.abs() < 60).all():
        parts = [(linear(features, weight, bias) / _BITS).logsumexp(dim=1) for weight, bias in tiles]
        result = torch.stack(parts).logsumexp(dim=0)
    return result[:count]
