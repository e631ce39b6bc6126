"""Made-up chats with structure for a conversation model to find, and small models to try on them."""

import numpy as np
import torch

from modeling.conversation.model import ConversationModel, build_network
from modeling.conversation.topics import Topics
from modeling.conversation.vocabulary import Vocabulary
from modeling.dialogue import POSTER, RESPONDER, Conversation, Turn
from modeling.models import get_model

SUBJECTS = [
    [f"{stem}{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"] for stem in ("disk", "net", "sound")
]
HABITS = {POSTER: ["my", "how", "help", "thanks"], RESPONDER: ["your", "try", "maybe", "check"]}
TINY = {"embedding_size": 16, "hidden_size": 16, "epochs": 2, "encoder": ""}


def chats(count, seed=0, turns=6):
    """Each chat keeps to three words of one subject, and each role to its habits, in no fixed order."""
    rng = np.random.default_rng(seed)
    made = []
    for number in range(count):
        words = rng.choice(SUBJECTS[number % len(SUBJECTS)], 3, replace=False)
        roles = [POSTER, *rng.choice([POSTER, RESPONDER], turns - 1).tolist()]
        texts = [
            " ".join([rng.choice(HABITS[role]), *rng.choice(words, rng.integers(1, 5))]) for role in roles
        ]
        said = [Turn(role[0].upper(), text, role) for role, text in zip(roles, texts, strict=True)]
        made.append(Conversation(id=f"chat{seed}-{number}", turns=said))
    return made


def tiny_settings(name, **changes):
    topics = {"topics": 3} if "lda" in name else {}
    return get_model(name).settings.parse(TINY | topics | changes)


def random_model(name, seed=0):
    """A model whose every weight is random, so that no part of it can hide behind zeros or an identity."""
    settings = tiny_settings(name)
    vocabulary, _ = Vocabulary.build((turn.text for chat in chats(30) for turn in chat.turns), 60)
    network = build_network(name, settings, len(vocabulary), 2).requires_grad_(False)
    generator = torch.Generator().manual_seed(seed)
    for parameter in network.parameters():
        parameter.normal_(std=0.4, generator=generator)
    weights = np.random.default_rng(seed).gamma(0.3, 10, (3, len(vocabulary))).astype(np.float32) + 0.3
    weights[:, :2] = 0
    topics = Topics(weights, vocabulary.words) if "lda" in name else None
    return ConversationModel(name, settings, vocabulary, (POSTER, RESPONDER), network, topics)
