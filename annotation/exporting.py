"""A corpus as far as one person may see it, for writing to a file."""

from collections.abc import Iterator

from annotation import stored
from annotation.access import Actor, Right, require, rights
from annotation.models import Corpus
from modeling.dialogue import Conversation


def conversations(actor: Actor, corpus: Corpus) -> Iterator[Conversation]:
    """With every revision of every label. One who labels blind gets their own labels, and no gold."""
    require(actor, corpus, Right.VIEW)
    blind = Right.SEE_LABELS not in rights(actor, corpus)
    own = set(corpus.annotators.filter(user=actor).values_list("name", flat=True)) if blind else None
    return (_seen(conversation, own) for conversation in stored.conversations(corpus, labels=True))


def _seen(conversation: Conversation, own: set[str] | None) -> Conversation:
    for turn in conversation.turns:
        for mention in turn.mentions:
            mention.id = None  # means nothing outside this database
            if own is not None:
                mention.gold = None
        if own is not None:
            turn.labels = tuple(label for label in turn.labels if label.annotator in own)
    return conversation
