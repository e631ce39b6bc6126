"""Small corpora, made by the real importer."""

from annotation.importing.importer import import_conversations
from annotation.models import Corpus
from modeling.dialogue import Conversation, Label, Turn
from modeling.you.forms import find_mentions


def make_corpus(conversations, name="talk"):
    return Corpus.objects.get(pk=import_conversations(None, name, conversations).corpus)


def talk(*turns, **fields):
    """talk("A: can you help?", "B: yes", id="c1"). A turn may also be a Turn."""
    made = [Turn(*turn.split(": ", 1)) if isinstance(turn, str) else turn for turn in turns]
    return Conversation(turns=made, **fields)


def labelled(line, **senses):
    """labelled("A: can you help?", annotator1="singular"): a turn with these labels on each mention."""
    speaker, text = line.split(": ", 1)
    labels = [
        Label(mention.start, mention.end, annotator, sense)
        for mention in find_mentions(text, spoken=False)
        for annotator, sense in senses.items()
    ]
    return Turn(speaker, text, labels=tuple(labels))
