import io
import json

import pytest
from django.core.management import call_command

from tests.corpora import make_corpus
from tests.runs import train
from tests.senses import meetings


@pytest.fixture
def corpus(db):
    """Six labelled meetings, with one question wrongly labelled generic, and two without labels."""
    conversations = meetings() + meetings(2, seed=1, gold=False)
    next(t for t in conversations[0].turns if t.text.startswith("did you")).labels[0].label = "generic"
    for turn in (turn for conversation in conversations for turn in conversation.turns):
        turn.mentions = ()
    return make_corpus(conversations, "meetings")


@pytest.fixture
def run(corpus):
    return train(corpus, "svm")


@pytest.fixture
def command(monkeypatch):
    """What a command prints, parsed if it was asked for JSON."""
    monkeypatch.setattr("dashboard.installation.migrate", lambda home: None)

    def call(*arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output)
        return json.loads(output.getvalue()) if "--json" in arguments else output.getvalue()

    return call
