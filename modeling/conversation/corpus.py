"""Conversations as flat arrays of numbers, and the padded batches cut from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from modeling.conversation.vocabulary import END

# A longer conversation is read in several windows. Its state carries over, and its gradient does not.
WINDOW = 256
# Lengths are padded to a multiple of this, since the CPU library compiles a kernel for each shape.
ALIGNMENT = 8


class Batch(NamedTuple):
    inputs: Tensor  # [B, T] the token before each target; END opens a conversation
    targets: Tensor  # [B, T]
    roles: Tensor  # [B, T] of the target's turn
    topics: Tensor  # [B, T, M] s_t of the target's turn; M is 0 without topics
    mask: Tensor  # [B, T] false for padding


@dataclass(frozen=True)
class Group:
    """Conversations of like length, read side by side."""

    members: np.ndarray
    window: int
    windows: int


class Corpus:
    def __init__(self, tokens: np.ndarray, turn_counts: Sequence[int], roles: np.ndarray) -> None:
        self.tokens = tokens  # [tokens], with END after each turn
        self.roles = roles  # [turns]
        self.topics = np.zeros((len(roles), 0), np.float16)  # [turns, M]
        self.turn_starts = np.concatenate([[0], np.flatnonzero(tokens == END) + 1])  # [turns + 1]
        self.first_turns = np.concatenate([[0], np.cumsum(turn_counts, dtype=int)])  # [conversations + 1]
        self.starts = self.turn_starts[self.first_turns]  # [conversations + 1]
        self.lengths = np.diff(self.starts)
        self._turn_of = np.repeat(np.arange(len(roles), dtype=np.int32), np.diff(self.turn_starts))

    def __len__(self) -> int:
        return len(self.lengths)

    def groups(self, tokens: int, rng: np.random.Generator | None = None, multiple: int = 1) -> list[Group]:
        """Cover the corpus with groups whose windows hold about `tokens` each, shuffled if given `rng`."""
        padded = -(-self.lengths // ALIGNMENT) * ALIGNMENT
        order = rng.permutation(len(self)) if rng else np.arange(len(self))
        order = order[np.argsort(-padded[order], kind="stable")]
        groups, done = [], 0
        while done < len(order):
            longest = int(padded[order[done]])
            windows = -(-longest // WINDOW)
            window = -(-longest // (windows * ALIGNMENT)) * ALIGNMENT
            members = order[done : done + max(1, round(tokens / window / multiple)) * multiple]
            members = members[2 * padded[members] >= longest]
            groups.append(Group(members, window, windows))
            done += len(members)
        return [groups[i] for i in rng.permutation(len(groups))] if rng else groups

    def windows(self, group: Group) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each window, where in `tokens` its targets are [B, T], and which of those are real."""
        first, end = self.starts[group.members, None], self.starts[group.members + 1, None]
        for offset in range(0, group.windows * group.window, group.window):
            places = first + offset + np.arange(group.window)
            yield np.minimum(places, end - 1), places < end

    def batch(self, places: np.ndarray, mask: np.ndarray, device: torch.device) -> Batch:
        turns = self._turn_of[places]
        # What precedes a conversation is the END of another, or by wrapping round, of the last.
        inputs, targets = self.tokens[places - 1].astype(np.int64), self.tokens[places].astype(np.int64)
        arrays = (inputs, targets, self.roles[turns], self.topics[turns], mask)
        return Batch(*(torch.from_numpy(array).to(device) for array in arrays))
