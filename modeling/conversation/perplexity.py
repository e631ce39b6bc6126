"""Table 2: exact perplexity per token, counting unknown words and the end of each turn."""

from collections.abc import Sequence

import numpy as np
import torch

from modeling.conversation import softmax
from modeling.conversation.compute import Mapper
from modeling.conversation.corpus import Corpus, Group
from modeling.conversation.networks import Memory, Network
from modeling.dialogue import Conversation
from modeling.statistics.bootstrap import Units
from modeling.statistics.metric import Metric, ratio_metric, signature_of

BATCH_TOKENS = 3072
POSITIONS = {
    "1": 1,
    "2": 2,
    "3": 3,
    "4": 4,
    "5": 5,
    "6-10": 6,
    "11-20": 11,
    "21+": 21,
}  # and the first in each
MOST_ROLES = 16


def token_log_probabilities(
    network: Network, corpus: Corpus, spread: Mapper = map, batch_tokens: int = BATCH_TOKENS
) -> np.ndarray:
    values = np.empty(len(corpus.tokens), np.float32)

    @torch.inference_mode()
    def fill(group: Group) -> None:
        memory: Memory = ()
        for places, mask in corpus.windows(group):
            batch = corpus.batch(places, mask, network.output.weight.device)
            reading = network.read(batch, memory)
            real = [part[batch.mask] for part in softmax.evidence(reading, batch.targets)]
            values[places[mask]] = softmax.of_targets(network.output, real).cpu().numpy()
            memory = reading.memory

    list(spread(fill, corpus.groups(batch_tokens)))
    return values


def turn_losses(network: Network, corpus: Corpus, spread: Mapper = map) -> np.ndarray:
    """The summed negative log probability of each turn."""
    values = token_log_probabilities(network, corpus, spread)
    return -np.add.reduceat(values, corpus.turn_starts[:-1], dtype=float)


def perplexities(
    losses: np.ndarray, corpus: Corpus, conversations: Sequence[Conversation], signature: str
) -> dict[str, Metric]:
    """Overall, by role and by the turn's position."""
    tokens, turns = np.diff(corpus.turn_starts), np.arange(len(losses))
    owners = np.repeat(np.arange(len(corpus)), np.diff(corpus.first_turns))
    units = Units.of(owners, turns)
    numbers: dict[str, int] = {}
    roles = np.array(
        [numbers.setdefault(t.role.lower(), len(numbers)) for c in conversations for t in c.turns]
    )
    positions = np.searchsorted(list(POSITIONS.values()), turns - corpus.first_turns[owners] + 1, "right") - 1

    subsets = {"perplexity": turns >= 0}
    if len(numbers) <= MOST_ROLES:
        subsets |= {f"perplexity/role/{role}": roles == numbers[role] for role in sorted(numbers)}
    subsets |= {f"perplexity/turn/{name}": positions == number for number, name in enumerate(POSITIONS)}
    return {
        name: ratio_metric(
            losses * chosen,
            tokens * chosen,
            units,
            signature=signature_of(name, signature),
            reason="The model gives the text no finite perplexity.",
            exponential=True,
        )
        for name, chosen in subsets.items()
        if chosen.any()
    }
