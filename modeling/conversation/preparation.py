"""From conversations to an untrained model and the arrays that it learns from."""

import logging
from importlib.util import find_spec
from pathlib import Path

import msgspec
import numpy as np
import torch

from modeling.conversation.cache import Arrays, cached
from modeling.conversation.compute import Mapper, best_device
from modeling.conversation.corpus import Corpus
from modeling.conversation.model import ROLE_BLIND, ConversationModel, build_network
from modeling.conversation.overlap import fit_idf
from modeling.conversation.perplexity import MOST_ROLES
from modeling.conversation.settings import ConversationSettings, TopicSettings
from modeling.conversation.splits import Splits
from modeling.conversation.topics import Topics
from modeling.conversation.vocabulary import SPECIAL, Vocabulary
from modeling.errors import InputError
from modeling.models import Workspace

logger = logging.getLogger(__name__)


def prepare(
    name: str, splits: Splits, settings: ConversationSettings, key: str, workspace: Workspace, spread: Mapper
) -> tuple[ConversationModel, Corpus]:
    """`key` is the digest of the training conversations, under which their tokens and topics are cached."""
    roles = _roles(name, splits)
    key = f"{key}-{settings.vocabulary_size}"
    workspace.progress(0, "Tokenising")
    vocabulary, tokens = _tokens(splits, settings.vocabulary_size, workspace.cache, key)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(workspace.seed)
        network = build_network(name, settings, len(vocabulary), len(roles)).to(best_device())
    model = ConversationModel(name, settings, vocabulary, roles, network)
    model.arrays |= cached(workspace.cache, f"idf-{key}", lambda: fit_idf(splits.train))
    corpus = model.corpus(splits.train, tokens)
    logger.info("%s training tokens, and a vocabulary of %s.", f"{len(tokens):,}", f"{len(vocabulary):,}")

    if isinstance(settings, TopicSettings):

        def find_topics() -> Arrays:
            if not find_spec("gensim"):
                raise InputError(
                    "Topic models need gensim. Run `python -m modeling.install_gensim` with the Python "
                    "that Deixis is installed in, and start this again."
                )
            from modeling.conversation.lda import fit_lda  # gensim takes a second to import

            workspace.progress(0.01, "Fitting topics")
            weights = fit_lda(corpus, len(vocabulary), settings.topics, spread)
            workspace.progress(0.03, "Finding the topics before each turn")
            return {
                "weights": weights,
                "mixes": Topics(weights, vocabulary.words).before_turns(corpus, spread),
            }

        found = cached(workspace.cache, f"topics-{key}-{settings.topics}", find_topics)
        model.topics, corpus.topics = Topics(found["weights"], vocabulary.words), found["mixes"]
    return model, corpus


def _roles(name: str, splits: Splits) -> tuple[str, ...]:
    conversations = (*splits.train, *splits.dev, *splits.test)
    roles = sorted({turn.role.lower() for conversation in conversations for turn in conversation.turns})
    if len(roles) > MOST_ROLES and name not in ROLE_BLIND:
        raise InputError(
            f"The corpus has {len(roles):,} roles, and {name} learns a matrix for at most {MOST_ROLES}. "
            f"Import it with fewer, or train {' or '.join(ROLE_BLIND)}, which ignore roles."
        )
    return tuple(roles)


def _tokens(splits: Splits, size: int, cache: Path | None, key: str) -> tuple[Vocabulary, np.ndarray]:
    def tokenize() -> Arrays:
        vocabulary, tokens = Vocabulary.build((turn.text for c in splits.train for turn in c.turns), size)
        return {"words": np.frombuffer(msgspec.json.encode(vocabulary.words), np.uint8), "tokens": tokens}

    found = cached(cache, f"tokens-{key}", tokenize)
    vocabulary = Vocabulary(msgspec.json.decode(found["words"].tobytes()))
    if len(vocabulary) == len(SPECIAL):
        raise InputError("The training conversations have no words.")
    return vocabulary, found["tokens"]
