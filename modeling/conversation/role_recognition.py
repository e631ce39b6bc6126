"""Tells a turn's role from its words alone, having learned from people's turns."""

import random
from collections.abc import Callable, Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from modeling.dialogue import Conversation

MOST_TURNS = 50_000
_WORD_OR_MARK = r"\w+(?:'\w+)?|[^\w\s]"  # blind to spacing, in which generated turns differ from typed ones


def role_recogniser(
    training: Sequence[Conversation], roles: Sequence[str], seed: int = 0
) -> Callable[[Sequence[str]], Sequence[str]] | None:
    """Gives the likeliest of `roles` for each text. None where the training turns have only one of them.

    The roles are weighted equally, so that guessing the commonest earns nothing. Opening turns are
    left out, as no reply is one.
    """
    turns = [t for c in training for t in c.turns[1:] if t.role in roles and t.text.strip()]
    turns = random.Random(seed).sample(turns, min(len(turns), MOST_TURNS))
    if len({turn.role for turn in turns}) < 2:
        return None
    classifier = make_pipeline(
        TfidfVectorizer(token_pattern=_WORD_OR_MARK, ngram_range=(1, 2), sublinear_tf=True),
        LogisticRegression(class_weight="balanced", solver="newton-cg"),
    )
    classifier.fit([turn.text for turn in turns], [turn.role for turn in turns])
    return classifier.predict
