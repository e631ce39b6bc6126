"""The fast loss: a softmax over the target and a sample of the vocabulary.

Each logit is corrected by the log of its word's chance of being in the sample. The sample does not
depend on the batch, so the loss has nearly the same minimum as the exact one. With the batch's other
targets as the sample it would not: they share the conversation's subject, which the model would
learn to avoid.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor


class Sample(NamedTuple):
    rows: Tensor  # [R] words: a spare, then the sample, then the targets that it missed
    log_chance: Tensor  # [R]
    width: int  # the spare and the sample
    places: Tensor  # [N] each target's place in `rows`


class Sampler:
    """Draws `size` different words, each with a chance that grows as count^0.75. None means all."""

    def __init__(self, counts: np.ndarray, size: int | None) -> None:
        weights = np.maximum(counts, 1) ** 0.75
        size = min(size - 1, len(counts)) if size else len(counts)  # with the spare, a round number
        certain = np.full(len(counts), size == len(counts))
        self.chance = np.ones(len(counts))
        while not certain.all():
            self.chance = np.where(certain, 1, weights * (size - certain.sum()) / weights[~certain].sum())
            if self.chance.max() <= 1:
                break
            certain |= self.chance > 1
        self._certain, self._rest = np.flatnonzero(certain), np.flatnonzero(~certain)
        self._edges = np.cumsum(self.chance[self._rest])[:-1]
        self._steps = np.arange(size - len(self._certain))
        self._log_chance = np.log(self.chance).astype(np.float32)

    def draw(self, targets: Tensor, rng: np.random.Generator) -> Sample:
        # Systematic sampling: evenly spaced points, on a line where each word is as long as its chance.
        drawn = self._rest[np.searchsorted(self._edges, self._steps + rng.random())]
        sample = np.concatenate([self._certain, drawn])
        wanted = targets.cpu().numpy()
        place = np.zeros(len(self.chance), np.int64)
        place[sample] = np.arange(1, len(sample) + 1)
        missed = np.unique(wanted[place[wanted] == 0])
        place[missed] = np.arange(len(missed)) + len(sample) + 1
        rows = np.concatenate([[0], sample, missed])
        arrays = (rows, self._log_chance[rows], place[wanted])
        words, log_chance, places = (torch.from_numpy(array).to(targets.device) for array in arrays)
        return Sample(words, log_chance, len(sample) + 1, places)


class SampledSoftmax(torch.autograd.Function):
    """Estimates each target's log probability from features [N, D] and the sample's rows of W_tau.

    The spare column holds the logit of a token's own target where the sample missed it. The backward
    pass is written out so that the [N, width] matrix is only ever multiplied, never copied.
    """

    @staticmethod
    def forward(ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, sample: Sample) -> Tensor:
        weight, bias = weight.to(features.dtype), (bias - sample.log_chance).to(features.dtype)
        outside = sample.places >= sample.width
        missed = outside.nonzero()[:, 0]
        own = sample.places[missed]
        bias[0] = -torch.inf
        logits = torch.addmm(bias[: sample.width], features, weight[: sample.width].T)
        own_features, own_weight = features.index_select(0, missed), weight.index_select(0, own)
        logits[missed, 0] = (own_features * own_weight).sum(dim=1) + bias[own]
        error = torch.softmax(logits, dim=1, out=logits)
        column = sample.places.masked_fill(outside, 0)[:, None]
        p = error.gather(1, column).float().clamp_(min=1e-30)
        error.scatter_(1, column, (p - 1).to(error.dtype))
        own_error = error[missed, :1].float()
        error[:, 0] = 0
        ctx.save_for_backward(features, weight, error, missed, own, own_features, own_weight, own_error)
        # The value, unlike the gradient, counts the target once rather than 1/chance times.
        once = p[:, 0] * sample.log_chance[sample.places].exp()
        return (once / (once + (1 - p[:, 0]))).log()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        features, weight, error, missed, own, own_features, own_weight, own_error = ctx.saved_tensors
        width = error.shape[1]
        scale = -gradient[:, None].to(features.dtype)
        own_error = own_error * scale[missed]
        to_features = (error @ weight[:width]).mul_(scale)
        to_features.index_add_(0, missed, (own_weight * own_error).to(features.dtype))
        to_weight, to_bias = gradient.new_zeros(weight.shape), gradient.new_zeros(len(weight))
        to_weight[:width] = ((features * scale).T @ error).T
        to_weight.index_add_(0, own, own_features * own_error)
        to_bias[:width] = (scale.T @ error)[0]
        to_bias.index_add_(0, own, own_error[:, 0])
        return to_features, to_weight, to_bias, None
