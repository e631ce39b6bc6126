import io
import json
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError, call_command

from annotation.plans import plan_of
from tests.labelling import give, ids, plain_corpus


@pytest.fixture
def corpus(db, monkeypatch):
    monkeypatch.setattr("dashboard.installation.migrate", lambda home: None)
    return plain_corpus(2, 5)


def command(name, *options):
    output = io.StringIO()
    call_command(name, "talk", *map(str, options), stdout=output)
    return json.loads(output.getvalue()) if "--json" in options else output.getvalue()


def test_invite_change_and_remove(corpus, client):
    link = urlsplit(command("team", "--invite", "annotator", "--json")["link"]).path
    client.post(link, {"username": "first", "password": "a long enough phrase"})
    give(corpus.memberships.get().user, corpus, ids(corpus)[:3], "plural")
    assert "3 plural" in command("team")
    assert "3 of 20 planned labels" in command("team")
    assert command("team", "--role", "first=Viewer", "--json")["members"] == {"first": "viewer"}
    assert command("team", "--remove", "first", "--json")["members"] == {}


def test_plan_and_guidelines(corpus, tmp_path):
    command("plan", "--set", "sample=6", "--set", "share=50", "--set", "people=3", "--set", "markers=true")
    assert command("team", "--json")["coverage"]["places"] == 3 * 3 + 3
    plan = command("plan", "--set", "sample=", "--json")
    assert (plan["sample"], plan["people"], plan["markers"]) == (None, 3, True)
    (tmp_path / "ours.md").write_text("## Ours é\r\n", encoding="utf-8-sig")
    assert command("plan", "--guidelines", tmp_path / "ours.md") == command("plan", "--guidelines")
    assert plan_of(corpus).guidelines == "## Ours é\n"


@pytest.mark.parametrize(
    ("setting", "cause"), [("people=0", "people"), ("peple=2", "no 'peple'"), ("reference=x", "reference")]
)
def test_a_wrong_setting_changes_nothing(corpus, setting, cause):
    with pytest.raises(CommandError, match=cause):
        command("plan", "--set", "share=5", "--set", setting)
    assert plan_of(corpus).share == 100


def test_a_disagreement_is_listed_decided_and_remembered(corpus, member):
    mention = ids(corpus)[0]
    give(member(corpus, "annotator"), corpus, [mention], "plural", note="the whole room")
    give(member(corpus, "owner"), corpus, [mention], "singular")
    assert "can [you] see 0 0" in command("adjudicate")
    assert "annotator: plural, the whole room" in command("adjudicate")
    command("label", f"{mention}=plural", "--user", "owner", "--adjudicate")
    assert command("adjudicate", "--json") == []
    history = [(each["label"], each["adjudication"]) for each in command("history", mention, "--json")]
    assert history == [("plural", False), ("singular", False), ("plural", True)]
    assert "adjudication, current" in command("history", mention)


def test_nothing_that_a_command_prints_can_steer_the_terminal(corpus, tmp_path):
    (tmp_path / "ours.md").write_text("a\x1b[2Jb\x9b1m\x07\n\tc")
    command("plan", "--guidelines", tmp_path / "ours.md")
    assert command("plan", "--guidelines") == "a [2Jb 1m \n\tc\n"
