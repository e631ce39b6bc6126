"""Replies from a trained model. V is the size of the vocabulary and B the number of replies under way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from modeling.conversation.compute import single_threaded
from modeling.conversation.decoding import Decoding
from modeling.conversation.detokenization import detokenize
from modeling.conversation.model import ConversationModel, State
from modeling.conversation.vocabulary import END, UNKNOWN
from modeling.dialogue import Turn

_LAST_RESORT = -1e9  # a reply ends too soon only when every word is barred


@dataclass(frozen=True)
class Reply:
    text: str
    log_probability: float  # the model's own, per token, whatever the decoder


class _Draft(NamedTuple):
    tokens: tuple[int, ...] = ()
    total: float = 0.0

    def plus(self, token: int, log_probability: float) -> _Draft:
        return _Draft((*self.tokens, token), self.total + log_probability)

    @property
    def words(self) -> list[int]:
        return list(self.tokens[:-1] if self.ended else self.tokens)

    @property
    def ended(self) -> bool:
        return self.tokens[-1] == END

    @property
    def mean(self) -> float:
        return self.total / len(self.tokens)


def generate(
    model: ConversationModel,
    turns: Sequence[Turn],
    role: str,
    decoding: Decoding | None = None,
    seed: int = 0,
    count: int = 1,
) -> list[Reply]:
    """Up to `count` next turns for `role`, best first where the decoder ranks them.

    Every role gets the same random numbers, so a difference between their replies is the model's.
    """
    decoding = decoding or Decoding()
    rng = np.random.default_rng(seed)
    with single_threaded():
        state = model.read(turns)
        if decoding.decoder == "greedy":
            drafts = _search(model, state, role, decoding, 1)
        elif decoding.decoder == "beam":
            drafts = _search(model, state, role, decoding, max(decoding.beams, count))
        elif decoding.decoder == "mmi":
            drawn = _sample(model, state, role, decoding, max(decoding.candidates, count), rng)
            drafts = _rerank(model, drawn, role, decoding.mmi_weight)
        else:
            drafts = _sample(model, state, role, decoding, count, rng)
    words = model.vocabulary.words
    return [Reply(detokenize([words[i] for i in draft.words]), draft.mean) for draft in drafts[:count]]


def reply_in_each_role(
    model: ConversationModel, turns: Sequence[Turn], roles: Sequence[str], decoding: Decoding, seed: int
) -> dict[str, Reply]:
    if not model.uses_roles:
        return dict.fromkeys(roles, generate(model, turns, "", decoding, seed)[0])
    return {role: generate(model, turns, role, decoding, seed)[0] for role in roles}


def _step(
    model: ConversationModel, state: State, drafts: list[_Draft], role: str, decoding: Decoding
) -> tuple[np.ndarray, State]:
    """Log probabilities [B, V] of each draft's next token, with what may not come next barred."""
    last = torch.tensor([draft.tokens[-1] if draft.tokens else END for draft in drafts])
    log_probabilities, state = model.step(state, last, role)
    scores = log_probabilities.numpy()
    scores[:, UNKNOWN] = -np.inf
    if len(drafts[0].tokens) < decoding.min_tokens:
        scores[:, END] = _LAST_RESORT
    if decoding.no_repeat:
        n = decoding.no_repeat - 1
        for row, (tokens, _) in zip(scores, drafts, strict=True):
            tail = tokens[len(tokens) - n :]
            row[[tokens[i] for i in range(n, len(tokens)) if tokens[i - n : i] == tail]] = -np.inf
    return scores, state


def _search(
    model: ConversationModel, state: State, role: str, decoding: Decoding, beams: int
) -> list[_Draft]:
    """Beam search; a reply that ends takes its beam with it. One beam is greedy decoding."""
    live, done = [_Draft()], list[_Draft]()
    for _ in range(decoding.max_tokens):
        scores, state = _step(model, state, live, role, decoding)
        totals = (scores + np.array([[draft.total] for draft in live])).ravel()
        width = min(beams - len(done), len(totals))
        best = np.argpartition(totals, -width)[-width:]
        best = best[(totals[best] > _LAST_RESORT / 2) | (totals[best] == totals.max())]
        rows, tokens = np.divmod(best, scores.shape[1])
        grown = [_grow(live[r], int(t), scores[r]) for r, t in zip(rows, tokens, strict=True)]
        done += [draft for draft in grown if draft.ended]
        if not (live := [draft for draft in grown if not draft.ended]):
            break
        state = state.select(torch.from_numpy(rows[tokens != END]))
    return sorted(done + live, key=lambda draft: (not draft.ended, -draft.mean))


def _sample(
    model: ConversationModel,
    state: State,
    role: str,
    decoding: Decoding,
    count: int,
    rng: np.random.Generator,
) -> list[_Draft]:
    drafts = [_Draft()] * count
    live = list(range(count))
    state = state.select(torch.zeros(count, dtype=torch.long))
    for _ in range(decoding.max_tokens):
        scores, state = _step(model, state, [drafts[i] for i in live], role, decoding)
        for i, row in zip(live, scores, strict=True):
            drafts[i] = _grow(drafts[i], draw(row, decoding, rng), row)
        if not (rows := [row for row, i in enumerate(live) if not drafts[i].ended]):
            break
        live, state = [live[row] for row in rows], state.select(torch.tensor(rows))
    return drafts


def _grow(draft: _Draft, token: int, scores: np.ndarray) -> _Draft:
    return draft.plus(token, float(scores[token]) if scores[token] > _LAST_RESORT else 0.0)


def draw(scores: np.ndarray, decoding: Decoding, rng: np.random.Generator) -> int:
    """One token, from log probabilities [V]."""
    floor = -np.inf
    if decoding.decoder in ("top-k", "mmi") and decoding.top_k < len(scores):
        floor = np.partition(scores, -decoding.top_k)[-decoding.top_k]
    elif decoding.decoder == "top-p":
        ranked = np.sort(scores)[::-1]
        mass = np.exp((ranked - ranked[0]) / decoding.temperature).cumsum(dtype=float)
        floor = ranked[np.searchsorted(mass, decoding.top_p * mass[-1])]
    kept = np.flatnonzero(scores >= floor)
    mass = np.exp((scores[kept] - scores[kept].max()) / decoding.temperature).cumsum(dtype=float)
    return int(kept[np.searchsorted(mass, rng.random() * mass[-1], side="right")])


def _rerank(model: ConversationModel, drafts: list[_Draft], role: str, weight: float) -> list[_Draft]:
    """Maximum mutual information: log p(reply | context) − weight · log p(reply), per token."""
    drafts = list({draft.tokens: draft for draft in drafts}.values())
    alone = model.score(model.read([]), [draft.words for draft in drafts], role)
    gains = {
        draft: draft.mean - weight * float(scores[: len(draft.tokens)].mean())
        for draft, scores in zip(drafts, alone, strict=True)
    }
    return sorted(drafts, key=lambda draft: (not draft.ended, -gains[draft]))
