"""The network's log probability of each candidate, with every context read once."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, islice

import numpy as np
import torch

from modeling.conversation.candidates import Example
from modeling.conversation.compute import Mapper
from modeling.conversation.corpus import Corpus
from modeling.conversation.model import ConversationModel, Request, State
from modeling.conversation.networks import Memory
from modeling.progress import Progress, silent

EXAMPLES_AT_ONCE = 24
REPLIES_AT_ONCE = 128


def in_context(
    model: ConversationModel,
    corpus: Corpus,
    examples: Sequence[Example],
    spread: Mapper = map,
    progress: Progress = silent,
) -> tuple[np.ndarray, np.ndarray]:
    """The summed log probability of each candidate [examples, 10], and its number of tokens."""
    encode = cache(model.vocabulary.encode)

    def requests(some: list[Example]) -> Iterator[Request]:
        for conversation, its_examples in groupby(some, key=lambda example: example.conversation):
            memory: Memory = ()
            read = corpus.starts[conversation]
            for example in its_examples:
                turn = corpus.first_turns[conversation] + example.turn
                memory = model.advance(memory, corpus, read, corpus.turn_starts[turn])
                read = corpus.turn_starts[turn]
                state = State(memory, torch.from_numpy(corpus.topics[turn][None]).to(model.device))
                yield state, [encode(text) for text in example.candidates], int(corpus.roles[turn])

    def score(some: list[Example]) -> list[list[tuple[float, int]]]:
        pending, rows = requests(some), []
        while batch := list(islice(pending, EXAMPLES_AT_ONCE)):
            rows += [[(_total(values), len(values)) for values in row] for row in model.score_many(batch)]
        return rows

    tasks: list[list[Example]] = [[]]
    for _, its_examples in groupby(examples, key=lambda example: example.conversation):
        if len(tasks[-1]) >= EXAMPLES_AT_ONCE * 2 // 3:
            tasks.append([])
        tasks[-1] += its_examples
    rows = []
    for scored in spread(score, tasks):
        rows += scored
        progress(len(rows) / len(examples), "Ranking replies")
    totals, lengths = np.array(rows).transpose(2, 0, 1)
    # Candidates that are the same tokens must tie, though rounding differs from row to row of a batch.
    for example, row in zip(examples, totals, strict=True):
        replies = [encode(text) for text in example.candidates]
        row[:] = row[[replies.index(reply) for reply in replies]]
    return totals, lengths


def out_of_context(
    model: ConversationModel, corpus: Corpus, examples: Sequence[Example], spread: Mapper = map
) -> np.ndarray:
    """The same as the opening of a conversation [examples, 10]. Each reply is scored once a role."""
    encode = cache(lambda text: tuple(model.vocabulary.encode(text)))
    roles = [int(corpus.roles[corpus.first_turns[e.conversation] + e.turn]) for e in examples]
    wanted = [
        [(role, encode(text)) for text in e.candidates] for e, role in zip(examples, roles, strict=True)
    ]
    distinct = sorted({key for row in wanted for key in row}, key=lambda key: (key[0], len(key[1]), key[1]))
    start = model.read([])
    tasks = []
    for (role, _), alike in groupby(distinct, key=lambda key: (key[0], len(key[1]).bit_length())):
        while replies := [reply for _, reply in islice(alike, REPLIES_AT_ONCE)]:
            tasks.append([(start, replies, role)])
    totals = (_total(values) for scored in spread(model.score_many, tasks) for values in scored[0])
    known = dict(zip(distinct, totals, strict=True))
    return np.array([[known[key] for key in row] for row in wanted])


def _total(values: np.ndarray) -> float:
    return float(values.sum(dtype=float))
