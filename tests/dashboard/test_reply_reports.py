import csv
import io

import pytest
from django.urls import reverse

from modeling.conversation.tokens import tokenize
from tests.commands import command
from tests.corpora import make_corpus
from tests.jobs import run_queued
from tests.runs import chat_corpus, chats, stored, train
from worker.models import ReplySet


@pytest.fixture
def corpus(db):
    return chat_corpus()


def post(client, path, **body):
    return client.post(f"/api/v1/{path}/", body, content_type="application/json")


def test_a_report_measures_each_model_beside_the_human_turns(corpus, admin_client):
    baseline, run = train(corpus, "baseline", ranking=False), train(corpus, "r-conv", ranking=False)
    classifier = train(chat_corpus("labelled", seed=1), "svm-lexical")
    path, decoding = f"corpora/{corpus.pk}/reply-reports", {"decoder": "top-k", "max_tokens": 8}
    assert post(admin_client, path, classifier=classifier.pk, decoding=decoding).status_code == 202
    [job] = run_queued()
    found = f"/api/v1/{path}/{job.result['replies']}/"
    report, prompts = admin_client.get(found).json(), admin_client.get(found + "replies/").json()["results"]
    figures = {(row["run"], row["role"]): row["figures"] for row in report["report"]}

    assert len(prompts) == 8 * 3  # a test set this small is cut at every turn
    lengths = [len(tokenize(prompt["replies"][1][prompt["truth"]["role"]])) for prompt in prompts]
    assert figures[run.pk, ""]["length"]["value"] == pytest.approx(sum(lengths) / 24)
    assert figures[baseline.pk, ""]["role_accuracy"]["value"] == pytest.approx(0.5)
    assert figures[None, ""]["role_accuracy"]["value"] == 1
    human = {
        role: [figures[None, role][s]["value"] for s in ("generic", "referential")]
        for role in report["roles"]
    }
    assert human == {"poster": [0, 0], "responder": pytest.approx([100 / 12] * 2)}

    place = {key: prompts[5][key] for key in ("conversation", "cut", "seed")}
    again = post(admin_client, f"runs/{run.pk}/generate", role="poster", decoding=decoding, **place).json()
    assert again["responses"][0]["text"] == prompts[5]["replies"][1]["poster"]

    url = reverse("reply-report", args=[corpus.pk, report["id"]])
    assert "Generic and referential “you” by role" in admin_client.get(url).text
    export = admin_client.get(url, {"export": "csv", "table": "replies"}).content.decode("utf-8-sig")
    assert len(list(csv.DictReader(io.StringIO(export)))) == 24 * (2 * 2 + 1)
    assert admin_client.delete(found).status_code == 204
    assert admin_client.get(url).status_code == 404


def test_a_refused_or_failed_report_leaves_nothing(corpus, client, member):
    run, url = train(corpus, "baseline", ranking=False), reverse("reply-reports", args=[corpus.pk])
    form = {"runs": run.pk, "seed": 0}
    client.force_login(member(corpus, "viewer"))
    assert client.post(url, form).status_code == 403
    client.force_login(member(corpus, "owner"))
    assert "top_k must be" in client.post(url, form | {"top_k": 0}).text
    hidden = stored(chat_corpus("private"))
    assert "not a classifier" in post(client, f"corpora/{corpus.pk}/reply-reports", classifier=hidden.pk).text
    assert not ReplySet.objects.exists()

    assert client.post(url, form).status_code == 302
    run.delete()
    [job] = run_queued()
    assert (job.state, "has been deleted" in job.error) == ("failed", True)
    assert not ReplySet.objects.exists()


def test_the_commands_reply_in_a_meetings_named_roles(db):
    meetings, roles = chats(), ["chair", "designer", "engineer"]
    for number, meeting in enumerate(meetings):
        for place, turn in enumerate(meeting.turns):
            turn.speaker = turn.role = roles[(number + place) % 3]
    run = train(make_corpus(meetings, "meetings"), "r-conv", ranking=False)
    report = command("replies", "meetings", "--contexts", 6, "--set", "max_tokens=8", "--json")
    assert (report["roles"], report["size"], report["ready"]) == (roles, 6, True)
    assert "chance is 0.33" in command("replies", "meetings", report["id"])

    export = command("replies", "meetings", report["id"], "--format", "csv", "--table", "replies")
    row = next(csv.DictReader(io.StringIO(export.replace("\r\n", "\n"))))
    place = [f"--{key}={row[key]}" for key in ("conversation", "cut", "seed", "role")]
    assert command("generate", run.pk, *place, "--set", "max_tokens=8") == row["text"] + "\n"
