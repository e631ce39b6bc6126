"""Copy-Conv: an LSTM that is told the role, and can repeat a word from the conversation so far."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.conversation.corpus import Batch
from modeling.conversation.networks import Drop, Memory, Network, Pointer, Reading, keep_all

REACH = 512  # tokens that the pointer can look back
KEY_SIZE = 64
MOST_REPEATS = 3
# Adam moves every weight at one speed, which is too slow for single numbers that are added to scores.
BRISK = 4


class CopyNetwork(Network):
    """Its memory is the LSTM's state, then the word, key and vector of each position within reach."""

    def __init__(self, words: int, embedding_size: int, hidden_size: int, roles: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, embedding_size)
        self.output = nn.Linear(embedding_size, words)
        self.output.weight = self.embedding.weight
        self.cues = nn.Linear(roles + MOST_REPEATS + 1, embedding_size, bias=False)
        self.lstm = nn.LSTM(embedding_size, hidden_size, batch_first=True)
        self.key = nn.Linear(2 * hidden_size, KEY_SIZE, bias=False)
        self.query = nn.Linear(hidden_size, 1 + KEY_SIZE)
        self.by_distance = nn.Parameter(torch.zeros(REACH.bit_length()))
        self.by_phrase = nn.Parameter(torch.tensor(1 / BRISK))
        self.from_state = nn.Linear(hidden_size, embedding_size)
        self.from_context = nn.Linear(embedding_size, embedding_size, bias=False)
        self.gate_in = nn.Linear(2 * embedding_size, 2 * embedding_size)
        self.gate_out = nn.Linear(embedding_size, embedding_size)
        nn.init.normal_(self.embedding.weight, std=0.1)
        nn.init.normal_(self.cues.weight, std=0.03)
        nn.init.zeros_(self.from_context.weight)

    def forward(self, embedded: Tensor, batch: Batch, memory: Memory, drop: Drop = keep_all) -> Reading:
        def extended(part: int, new: Tensor) -> Tensor:
            return torch.cat([memory[part], new], dim=1) if memory else new

        x = drop(embedded)  # [B, T, K]
        words = extended(2, batch.inputs)  # [B, S]
        positions = torch.arange(words.shape[1], device=words.device)
        distance = positions[-x.shape[1] :, None] - positions  # [T, S]
        visible = (distance >= 0) & (distance < REACH)
        repeats = (batch.inputs[:, :, None] == words[:, None, :]) & (visible & (distance > 0))  # [B, T, S]

        h, state = self.recur(x + self._cues(batch.roles, repeats), memory)
        h = drop(h)  # [B, T, H]
        first = memory[0][:, None].to(h.dtype) if memory else torch.zeros_like(h[:, :1])
        # A word is known by the state that predicted it and by the state that has read it.
        keys = extended(3, self.key(torch.cat([torch.cat([first, h[:, :-1]], dim=1), h], dim=-1)))
        share, weights = self._point(h, keys, distance, visible, repeats)

        vectors = extended(4, x)
        context = (weights @ vectors) / (weights.sum(dim=-1, keepdim=True) + 1e-12).to(x.dtype)
        features = self.from_state(h) + self.from_context(context)
        value, gate = self.gate_in(torch.cat([features, x], dim=-1)).chunk(2, dim=-1)
        features = features + self.gate_out(drop(value * functional.silu(gate)))
        kept = (part[:, -REACH:] for part in (words, keys, vectors))
        return Reading(features, (*state, *kept), Pointer(share, weights, words))

    def _cues(self, roles: Tensor, repeats: Tensor) -> Tensor:
        """A vector for the role that is speaking, plus one for how often the word has been said before."""
        counts = repeats.sum(dim=-1).clamp(max=MOST_REPEATS)
        kinds = self.cues.in_features
        return self.cues(
            (functional.one_hot(roles, kinds) + functional.one_hot(kinds - 1 - counts, kinds)).float()
        )

    def _point(
        self, h: Tensor, keys: Tensor, distance: Tensor, visible: Tensor, repeats: Tensor
    ) -> tuple[Tensor, Tensor]:
        """One softmax over the earlier words and a sentinel, which stands for the vocabulary."""
        sentinel, query = self.query(h).split([1, KEY_SIZE], dim=-1)
        octave = torch.frexp(distance.clamp(0, REACH - 1) + 1.0).exponent - 1
        nearness = self.by_distance.index_select(0, octave.flatten()).view_as(octave) * BRISK
        follows_this_word = functional.pad(repeats[..., :-1], (1, 0))
        scores = (query / 4 @ keys.mT).float() + nearness.masked_fill(~visible, -torch.inf)
        scores = scores + follows_this_word * (self.by_phrase * BRISK)
        # The sentinel starts ahead, as it competes with some hundred positions.
        shares = torch.cat([sentinel.float() + 5, scores], dim=-1).softmax(dim=-1)
        return shares[..., 0], shares[..., 1:]
