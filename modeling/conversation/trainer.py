"""One pass over the training conversations."""

import copy
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from modeling.conversation.compute import Mapper
from modeling.conversation.corpus import Corpus
from modeling.conversation.gradients import Gradients, Loss
from modeling.conversation.networks import Memory, Network
from modeling.conversation.optimizers import OPTIMIZERS
from modeling.conversation.settings import ConversationSettings
from modeling.conversation.vocabulary import UNKNOWN

FEWEST_STEPS = 16  # in an epoch; a small corpus gets smaller batches
AVERAGES_PER_EPOCH = 24
# The average weighs the weights of step t by t^RECENCY, so it spans about the last fifth of training.
RECENCY = 4


class Trainer:
    """Trains a copy of `network`, and keeps in `network` the running average of the copy's weights."""

    def __init__(self, network: Network, corpus: Corpus, settings: ConversationSettings, seed: int) -> None:
        self.corpus, self.seed = corpus, seed
        self.device = network.output.weight.device
        counts = np.bincount(corpus.tokens, minlength=network.output.out_features)
        # Where every word fits in the vocabulary, those seen once stand in for the unknown half of the time.
        rare = None if counts[UNKNOWN] else counts == 1
        if rare is not None:
            counts[UNKNOWN] = rare.sum() // 2
        with torch.no_grad():
            network.output.bias.copy_(torch.from_numpy(np.log((counts + 1) / (counts + 1).sum())))
        learner = copy.deepcopy(network)
        learner.lstm.flatten_parameters()
        self.loss = Loss(learner, counts, rare, settings, seed)
        self.optimizer = OPTIMIZERS[settings.optimizer](learner, settings)
        self.average = [parameter.detach() for parameter in network.parameters()]
        self.current = [parameter.detach() for parameter in learner.parameters()]
        self.batch_tokens = min(settings.batch_tokens, len(corpus.tokens) // FEWEST_STEPS)
        # Always two on a CPU, however many cores it has, so that a seed gives one result.
        self.shards = 2 if self.device.type == "cpu" else 1

    @property
    def state(self) -> list[Tensor]:
        """With the number of the epoch, all that the next epoch depends on."""
        return [*self.average, *self.current, *self.optimizer.state]

    def epoch(self, number: int, pace: float, spread: Mapper) -> Iterator[tuple[float, int]]:
        """Train epoch `number` (from 0), yielding the summed loss and the tokens of each step."""
        shuffle, *rngs = np.random.default_rng([self.seed, number]).spawn(1 + self.shards)
        groups = self.corpus.groups(self.batch_tokens, shuffle, self.shards)
        steps, step = sum(group.windows for group in groups), 0
        averages = min(AVERAGES_PER_EPOCH, steps)
        for group in groups:
            parts = [replace(group, members=group.members[i :: self.shards]) for i in range(self.shards)]
            readers = [self.corpus.windows(part) for part in parts if len(part.members)]
            memories: list[Memory] = [()] * len(readers)
            for windows in zip(*readers, strict=True):
                shards = list(spread(self._gradients, windows, memories, rngs))
                self.optimizer.step(shards, len(group.members), pace)
                tokens = sum(int(mask.sum()) for _, mask in windows)
                self.optimizer.decay(tokens / len(self.corpus.tokens), pace)
                memories = [shard.memory for shard in shards]
                step += 1
                if (due := step * averages // steps) > (step - 1) * averages // steps:
                    weight = (RECENCY + 1) / (RECENCY + number * averages + due)
                    torch._foreach_lerp_(self.average, self.current, weight)
                yield sum(shard.loss for shard in shards), tokens

    def _gradients(
        self, window: tuple[np.ndarray, np.ndarray], memory: Memory, rng: np.random.Generator
    ) -> Gradients:
        return self.loss.gradients(self.corpus.batch(*window, self.device), memory, rng)
