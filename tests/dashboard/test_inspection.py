import math

import pytest
from django.urls import reverse

from tests.commands import command
from tests.runs import chat_corpus, chats, train


@pytest.fixture
def corpus(db):
    return chat_corpus()


def get(client, path, **query):
    return client.get(f"/api/v1/{path}/", query).json()


def test_surprise_adds_up_to_the_runs_perplexity(corpus, admin_client):
    run, other = train(corpus, "r-conv"), train(corpus, "baseline", vocabulary_size=12)
    keys = [chat.id for chat in chats() if chat.split == "test"]
    readings = [get(admin_client, f"runs/{run.pk}/surprise", conversation=k, against=other.pk) for k in keys]
    tokens = [token for reading in readings for turn in reading["turns"] for token in turn["tokens"]]
    for i, each in enumerate((run, other)):
        bits = sum(token["bits"][i] for token in tokens) / len(tokens)
        assert 2**bits == pytest.approx(each.evaluation.figures["perplexity"].value, rel=1e-4)
    for token in tokens:
        comparable = len(set(token["unknown"])) == 1
        assert token["advantage"] == (token["bits"][1] - token["bits"][0] if comparable else None)
    assert any(token["advantage"] is None for token in tokens)

    url, first = reverse("inspect", args=[corpus.pk]), tokens[0]
    assert f"my <small>{first['bits'][0]:.1f}<" in admin_client.get(url, {"run": run.pk}).text
    last = readings[0]["turns"][-1]["tokens"][-1]
    assert (
        f"<small>{last['advantage']:+.1f}<"
        in admin_client.get(url, {"run": run.pk, "against": other.pk}).text
    )


def test_ranking_examples_add_up_to_the_runs_recall(corpus, admin_client):
    run, other = train(corpus, "r-conv"), train(corpus, "baseline")
    path = f"runs/{run.pk}/ranking-examples"
    examples = get(admin_client, path, against=other.pk, scorer="pmi")["results"]
    truths = [next(c for c in example["candidates"] if c["true"]) for example in examples]
    said = {chat.id: chat.turns for chat in chats()}
    assert [truth["text"] for truth in truths] == [said[e["conversation"]][e["cut"]].text for e in examples]
    tops = [[c for c in e["candidates"] if c["ranks"][0] == e["candidates"][0]["ranks"][0]] for e in examples]
    recall = sum(c["true"] / len(top) for top in tops for c in top) / len(examples)
    assert recall == pytest.approx(run.evaluation.figures["recall@1/pmi"].value)

    wins = sum(truth["ranks"][0] < truth["ranks"][1] for truth in truths)
    assert get(admin_client, path, against=other.pk, scorer="pmi", show="wins")["count"] == wins > 0
    query = {"run": run.pk, "against": other.pk, "scorer": "pmi", "show": "wins"}
    assert (
        f"This run wins ({wins})"
        in admin_client.get(reverse("inspect-ranking", args=[corpus.pk]), query).text
    )
    assert "Choose a run" in get(admin_client, path, show="wins")["error"]["message"]
    elsewhere = train(chat_corpus("other", seed=1), "baseline")
    assert "different examples" in get(admin_client, path, against=elsewhere.pk)["error"]["message"]


def test_topics_have_words_and_a_mix_for_each_turn(corpus, admin_client):
    url, plain = reverse("inspect-topics", args=[corpus.pk]), train(corpus, "baseline", ranking=False)
    assert "No model with topics yet" in admin_client.get(url).text
    assert "has no topics" in get(admin_client, f"runs/{plain.pk}/topics")["error"]["message"]
    assert "has no ranking examples" in admin_client.get(reverse("inspect-ranking", args=[corpus.pk])).text
    found = get(admin_client, f"runs/{train(corpus, 'lda-conv', ranking=False).pk}/topics")
    assert sorted(topic["topic"] for topic in found["topics"]) == [1, 2]
    assert [math.fsum(mix) for mix in found["mix"]] == pytest.approx([1] * 4, abs=0.01)
    assert found["topics"][0]["words"][0]["word"] in admin_client.get(url, {"run": plain.pk}).text


def test_any_member_sees_the_role_words_without_a_model(corpus, client, member):
    client.force_login(member(corpus, "annotator"))
    poster, responder = get(client, f"corpora/{corpus.pk}/role-words", top=1)["roles"]
    assert (poster["tokens"], responder["tokens"]) == (40 * 12, 40 * 12)
    assert responder["words"] == [{"word": "you", "ratio": pytest.approx(160), "own": 80, "others": 0}]
    url = reverse("role-words", args=[corpus.pk])
    assert "Responder & you \\\\" in client.get(url, {"top": 1, "export": "latex"}).text
    assert "Ranking examples" not in client.get(url).text
    assert client.get(reverse("inspect", args=[corpus.pk])).status_code == 403


def test_the_commands_give_what_the_api_gives(corpus, admin_client):
    run = train(corpus, "lda-conv").pk
    examples = get(admin_client, f"runs/{run}/ranking-examples", scorer="tfidf")["results"]
    assert command("inspect", run, "ranking", "--scorer", "tfidf", "--count", 2, "--json") == examples[:2]
    for view in ("surprise", "topics"):
        assert command("inspect", run, view, "--json") == get(admin_client, f"runs/{run}/{view}")
        assert "chat-0-" in command("inspect", run, view)
    assert command("roles", "talk", "--json") == get(admin_client, f"corpora/{corpus.pk}/role-words")
    assert "| Responder | you |" in command("roles", "talk", "--top", 1, "--format", "markdown")


def test_a_page_reads_only_the_test_conversations_that_training_set_aside(corpus, admin_client, monkeypatch):
    run = train(corpus, "baseline", ranking=False)
    monkeypatch.setattr("annotation.snapshots.load", None)
    listed = get(admin_client, f"runs/{run.pk}/test-conversations")["results"]
    assert [talk["id"] for talk in listed] == [chat.id for chat in chats() if chat.split == "test"]
