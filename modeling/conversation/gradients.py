"""The loss of Eq. 7 on one batch, and its gradient for only those rows of the word tables that it used."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from modeling.conversation import softmax
from modeling.conversation.compute import training_precision
from modeling.conversation.corpus import WINDOW, Batch
from modeling.conversation.networks import Memory, Network
from modeling.conversation.sampling import SampledSoftmax, Sampler
from modeling.conversation.settings import ConversationSettings
from modeling.conversation.vocabulary import UNKNOWN


class Gradients(NamedTuple):
    loss: float  # summed over tokens, as the gradients are
    dense: tuple[Tensor, ...]  # for dense_parameters()
    sparse: list[tuple[Tensor, Tensor]]  # rows and their gradients, for each of word_tables()
    memory: Memory


def word_tables(network: Network) -> list[Tensor]:
    return [network.embedding.weight, network.output.weight, network.output.bias]


def dense_parameters(network: Network) -> list[Tensor]:
    tables = {id(table) for table in word_tables(network)}
    return [parameter for parameter in network.parameters() if id(parameter) not in tables]


class Loss:
    """Changes nothing, so that several threads can call it at once. `rare` words may pass for unknown."""

    def __init__(
        self,
        network: Network,
        counts: np.ndarray,
        rare: np.ndarray | None,
        settings: ConversationSettings,
        seed: int,
    ) -> None:
        device = network.output.weight.device
        self.network = network
        self.precision = training_precision(device)
        sampled = settings.softmax == "sampled" and device.type == "cpu"
        self._sampler = Sampler(counts, settings.samples if sampled else None)
        self._dense = dense_parameters(network)
        self._rare = None if rare is None else torch.from_numpy(rare).to(device)
        # Drawing a mask costs as much as the LSTM, so masks are random stretches of one long one.
        size = 2 * (settings.batch_tokens + WINDOW) * max(settings.embedding_size, settings.hidden_size)
        kept = np.random.default_rng(seed).random(size, np.float32) >= settings.dropout
        self._masks = (torch.from_numpy(kept) / (1 - settings.dropout)).to(device, self.precision)

    def gradients(self, batch: Batch, memory: Memory, rng: np.random.Generator) -> Gradients:
        def drop(x: Tensor) -> Tensor:
            start = rng.integers(len(self._masks) - x.numel())
            return x * self._masks[start : start + x.numel()].as_strided(x.shape, x.stride())

        if self._rare is not None:
            hidden = self._rare & torch.from_numpy(rng.random(len(self._rare)) < 0.5).to(self._rare.device)
            inputs, targets = (x.masked_fill(hidden[x], UNKNOWN) for x in (batch.inputs, batch.targets))
            batch = batch._replace(inputs=inputs, targets=targets)
        embedding, weight, bias = (table.detach() for table in word_tables(self.network))
        words, places = batch.inputs.unique(return_inverse=True)
        sample = self._sampler.draw(batch.targets.flatten(), rng)
        vectors = embedding.index_select(0, words).to(self.precision)
        embedded = torch.nn.functional.embedding(places, vectors).requires_grad_()
        weight, bias = (table.index_select(0, sample.rows).requires_grad_() for table in (weight, bias))

        with torch.autocast(embedded.device.type, self.precision, enabled=self.precision != torch.float32):
            reading = self.network(embedded, batch, memory, drop)
        features, targets, *odds = softmax.evidence(reading, batch.targets)
        values = SampledSoftmax.apply(features.flatten(0, 1).to(self.precision), weight, bias, sample)
        values = softmax.mix(values.view_as(targets), *odds) if odds else values.view_as(targets)
        loss = -(values * batch.mask).sum()

        to_embedded, to_weight, to_bias, *dense = torch.autograd.grad(
            loss, [embedded, weight, bias, *self._dense]
        )
        to_words = embedding.new_zeros(vectors.shape)
        to_words.index_add_(0, places.flatten(), to_embedded.float().flatten(0, 1))
        sparse = [(words, to_words), (sample.rows, to_weight), (sample.rows, to_bias)]
        return Gradients(loss.item(), tuple(dense), sparse, tuple(part.detach() for part in reading.memory))
