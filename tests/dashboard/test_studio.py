"""Replies in the page, the API and the command."""

import html
import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from tests.runs import chat_corpus, stored, train

CONTEXT = {"turns": [{"speaker": "A", "text": "my printer fails"}, {"speaker": "B", "text": "since when?"}]}


@pytest.fixture
def corpus(db):
    return chat_corpus()


@pytest.fixture
def context_file(tmp_path):
    path = tmp_path / "context.json"
    path.write_text(json.dumps(CONTEXT, indent=2))
    return path


def generate(*arguments):
    output = StringIO()
    call_command("generate", *map(str, arguments), "--json", stdout=output)
    return json.loads(output.getvalue())


def post(client, path, **body):
    return client.post(f"/api/v1/{path}/", body, content_type="application/json")


def replies_in(client, page):
    """What the page's rows fetch once it has loaded."""
    rows = [client.get(html.unescape(url)).text for url in re.findall(r'<tr hx-get="([^"]+)"', page.text)]
    return [list(map(html.unescape, re.findall(r'<p class="said">(.*?)</p>', row))) for row in rows]


def test_page_api_and_command_give_the_same_replies(corpus, admin_client, context_file):
    baseline, run = train(corpus, "baseline"), train(corpus, "r-lda-conv")
    expected = [
        generate(run.pk, "--role", role, "--context", context_file, "--seed", 3)["responses"][0]["text"]
        for role in ("poster", "Responder")
    ]
    one = post(admin_client, f"runs/{run.pk}/generate", context=CONTEXT, role="responder", seed=3).json()
    assert [reply["text"] for reply in one["responses"]] == expected[1:]

    grid = post(admin_client, f"corpora/{corpus.pk}/generate", context=CONTEXT, seed=3).json()
    by_run = {row["run"]: [reply["text"] for reply in row["responses"].values()] for row in grid["rows"]}
    assert by_run[run.pk] == expected
    assert by_run[baseline.pk][0] == by_run[baseline.pk][1] != ""

    typed = {"text": "A: my printer fails\nB: since when?", "seed": 3}
    page = admin_client.get(reverse("studio", args=[corpus.pk]), typed)
    assert replies_in(admin_client, page) == [by_run[baseline.pk], expected]


def test_with_no_choices_the_latest_runs_continue_a_test_conversation(corpus, admin_client):
    train(corpus, "r-conv")
    latest = train(corpus, "r-conv", seed=1)
    grid = post(admin_client, f"corpora/{corpus.pk}/generate").json()
    source = corpus.conversations.get(key=grid["conversation"])
    said = list(source.utterances.order_by("position").values_list("text", flat=True))
    assert [row["run"] for row in grid["rows"]] == [latest.pk]
    assert source.split == "test"
    assert [turn["text"] for turn in (*grid["turns"], grid["truth"])] == said[: grid["cut"] + 1]

    url = reverse("studio", args=[corpus.pk])
    assert "True next turn" in admin_client.get(url).text
    chat = admin_client.get(url, {"cut": 1, "said_by": "responder", "said": "<b>hello</b>"})
    assert "True next turn" not in chat.text
    assert "<b>hello" not in chat.text
    assert [turn.text for turn in chat.context["scene"].turns] == [said[0], "<b>hello</b>"]
    assert admin_client.get(url, {"find": "UPDATE 0 35"}).url.endswith("conversation=chat-0-35")
    listed = admin_client.get(f"/api/v1/runs/{latest.pk}/test-conversations/").json()["results"]
    assert [talk["id"] for talk in listed] == [f"chat-0-{number}" for number in range(0, 40, 5)]


def test_mistakes_name_their_cause(corpus, admin_client, context_file):
    run = train(corpus, "r-conv")
    for body, cause in [
        ({"role": "host"}, "Its roles are: poster, responder"),
        ({"conversation": "chat-0-2"}, "not a test conversation"),
        ({"cut": 9}, "has 4 turns"),
        ({"context": "A: one\n---\nA: two"}, "one conversation"),
        ({"context": {"turns": [{"speaker": "A"}]}}, "text"),
        ({"context": {"turns": [{"speaker": "A", "text": "hi", "role": "host"}]}}, "but not 'host'"),
        ({"decoding": {"top_p": 2}}, "top_p must be a number from"),
        ({"seed": -1}, "seed"),
    ]:
        response = post(admin_client, f"runs/{run.pk}/generate", **{"role": "poster", **body})
        assert (response.status_code, cause in response.json()["error"]["message"]) == (400, True), body
    for query in ({"cut": "x"}, {"run": "9" * 30}, {"decoder": "best"}, {"find": "zebra"}, {"seed": 2**40}):
        assert admin_client.get(reverse("studio", args=[corpus.pk]), query).status_code == 400, query
    with pytest.raises(CommandError, match="There is no run 999999"):
        generate(999999, "--role", "poster", "--context", context_file)
    with pytest.raises(CommandError, match="1 to 20 replies"):
        generate(run.pk, "--role", "poster", "--context", context_file, "--count", 0)


def test_a_damaged_run_says_so_and_the_others_still_reply(corpus, admin_client):
    damaged, _ = train(corpus, "baseline"), train(corpus, "r-conv")
    damaged.checksums["gone"] = "0"
    damaged.save()
    first, second = post(admin_client, f"corpora/{corpus.pk}/generate").json()["rows"]
    assert "is missing" in first["problem"]
    assert list(second["responses"]) == ["poster", "responder"]


def test_only_those_who_see_runs_may_generate(corpus, client, member, django_user_model):
    url = reverse("studio", args=[corpus.pk])
    client.force_login(member(corpus, "viewer"))
    assert "No conversation model yet" in client.get(url).text
    run = stored(corpus)
    outsider = django_user_model.objects.create_user("outsider")
    for user, status in ((member(corpus, "annotator"), 403), (outsider, 404)):
        client.force_login(user)
        assert client.get(url).status_code == status
        assert client.get(reverse("studio-row", args=[corpus.pk, run.pk])).status_code == status
        assert post(client, f"runs/{run.pk}/generate", role="poster").status_code == status
        assert post(client, f"corpora/{corpus.pk}/generate").status_code == status
