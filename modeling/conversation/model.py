"""A conversation model as its users see it: text in, probabilities out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from modeling.conversation import softmax
from modeling.conversation.compute import Mapper
from modeling.conversation.corpus import WINDOW, Batch, Corpus
from modeling.conversation.networks import Memory, Network, Reading
from modeling.conversation.perplexity import token_log_probabilities
from modeling.conversation.settings import ConversationSettings
from modeling.conversation.topics import Topics
from modeling.conversation.vocabulary import END, Vocabulary
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

ROLE_BLIND = ("baseline", "lda-conv")


class State(NamedTuple):
    """A context that has been read. Its last END has not: that is fed with the role of the reply."""

    memory: Memory
    topics: Tensor  # [B, M]

    def select(self, rows: Tensor) -> State:
        return State(tuple(part.index_select(0, rows) for part in self.memory), self.topics[rows])


Request = tuple[State, Sequence[Sequence[int]], int]  # a context, replies to it, and their role


def build_network(name: str, settings: ConversationSettings, words: int, roles: int) -> Network:
    return settings.network(words, 0 if name in ROLE_BLIND else roles)


@dataclass
class ConversationModel:
    name: str
    settings: ConversationSettings
    vocabulary: Vocabulary
    roles: tuple[str, ...]
    network: Network
    topics: Topics | None = None
    arrays: dict[str, np.ndarray] = field(default_factory=dict)  # what was learnt besides the network

    @property
    def uses_roles(self) -> bool:
        return self.name not in ROLE_BLIND

    @property
    def device(self) -> torch.device:
        return self.network.output.weight.device

    def role_number(self, role: str) -> int:
        if not self.uses_roles:
            return 0
        if role.lower() not in self.roles:
            raise InputError(f"This model knows the roles {', '.join(self.roles)}, but not {role!r}.")
        return self.roles.index(role.lower())

    def corpus(self, conversations: Sequence[Conversation], tokens: np.ndarray | None = None) -> Corpus:
        """The conversations as numbers, so far without topics."""
        turns = [turn for conversation in conversations for turn in conversation.turns]
        if tokens is None:
            tokens = self.vocabulary.encode_turns(turn.text for turn in turns)
        roles = np.fromiter((self.role_number(turn.role) for turn in turns), np.int64)
        return Corpus(tokens, [len(conversation.turns) for conversation in conversations], roles)

    def encode(self, conversations: Sequence[Conversation], spread: Mapper = map) -> Corpus:
        corpus = self.corpus(conversations)
        if self.topics and len(corpus.tokens):
            corpus.topics = self.topics.before_turns(corpus, spread)
        return corpus

    def log_probabilities(self, turns: Sequence[Turn]) -> list[np.ndarray]:
        """For each turn, the log probability of each token and of the END after them."""
        corpus = self.encode([Conversation(turns=list(turns))] if turns else [])
        return np.split(token_log_probabilities(self.network, corpus), corpus.turn_starts[1:])[:-1]

    def topic_mix(self, turns: Sequence[Turn]) -> np.ndarray:
        """[turns + 1, M]. Row t is s_t, which sees the turns before t."""
        closing = Turn("", "", self.roles[0])
        return self.encode([Conversation(turns=[*turns, closing])]).topics.astype(np.float32)

    def read(self, turns: Sequence[Turn]) -> State:
        corpus = self.corpus([Conversation(turns=list(turns))])
        mix = self.topics.mix(corpus.tokens) if self.topics else np.zeros(0)
        corpus.topics = np.zeros(
            (len(turns), len(mix)), np.float16
        )  # they reach the head only, not the state
        memory = self.advance((), corpus, 0, len(corpus.tokens))
        return State(memory, torch.from_numpy(mix.astype(np.float16))[None].to(self.device))

    @torch.inference_mode()
    def advance(self, memory: Memory, corpus: Corpus, start: int, end: int) -> Memory:
        """Read on through a corpus's tokens from `start` to `end`."""
        for first in range(start, end, WINDOW):
            places = np.arange(first, min(first + WINDOW, end))[None]
            memory = self.network.read(corpus.batch(places, places >= 0, self.device), memory).memory
        return memory

    @torch.inference_mode()
    def step(self, state: State, tokens: Tensor, role: str) -> tuple[Tensor, State]:
        """Feed one token [B] to each reply, END first. Gives the log probabilities of the next [B, V]."""
        reading = self.continue_from(state, tokens[:, None], self.role_number(role))
        return softmax.of_next_word(self.network.output, reading), State(reading.memory, state.topics)

    def continue_from(self, state: State, inputs: Tensor, role: int) -> Reading:
        topics = state.topics[:, None].expand(*inputs.shape, -1)
        batch = Batch(inputs, inputs, torch.full_like(inputs, role), topics, inputs >= 0)
        return self.network.read(batch, state.memory)

    def score(self, state: State, replies: Sequence[Sequence[int]], role: str) -> list[np.ndarray]:
        """For each reply to one context, the log probability of each token and of the END after them."""
        return self.score_many([(state, replies, self.role_number(role))])[0] if replies else []

    @torch.inference_mode()
    def score_many(self, requests: Iterable[Request]) -> list[list[np.ndarray]]:
        """The softmax is nearly all of the work, and is quickest on the tokens of many contexts together."""
        parts, lengths, prefixes = [], [], list[int]()
        for state, replies, role in requests:
            prefixes += _prefix_numbers(replies, len(prefixes))
            lengths.append([len(reply) + 1 for reply in replies])
            width = max(lengths[-1])
            rows = [[END, *reply] + [END] * (width - len(reply)) for reply in replies]
            tokens = torch.from_numpy(np.array(rows)).to(self.device)
            mask = torch.from_numpy(np.arange(width) < np.array(lengths[-1])[:, None]).to(self.device)
            state = state.select(tokens.new_zeros(len(rows)))
            windows = []
            for first in range(0, width, WINDOW):
                reading = self.continue_from(state, tokens[:, :-1][:, first : first + WINDOW], role)
                windows.append(softmax.evidence(reading, tokens[:, 1:][:, first : first + WINDOW]))
                state = State(reading.memory, state.topics)
            parts.append([torch.cat(part, dim=1)[mask] for part in zip(*windows, strict=True)])
        values = softmax.of_targets(self.network.output, map(torch.cat, zip(*parts, strict=True)), prefixes)
        by_reply = iter(np.split(values.cpu().numpy(), np.cumsum(np.concatenate(lengths))))
        return [[next(by_reply) for _ in row] for row in lengths]


def _prefix_numbers(replies: Iterable[Sequence[int]], first: int) -> list[int]:
    """For each token of each reply and its END, a number from `first` up for the words before it."""
    tree: dict[tuple[int, int], int] = {}
    numbers = []
    for reply in replies:
        node = -1
        for token in (END, *reply):
            node = tree.setdefault((node, token), first + len(tree))
            numbers.append(node)
    return numbers
