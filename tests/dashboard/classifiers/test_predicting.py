import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from annotation import predictions
from annotation.adjudication import cases
from annotation.models import Label, Prediction, PredictionSet
from tests.corpora import make_corpus, talk
from tests.jobs import run_queued
from tests.runs import train
from worker import runs

TEXT = "A: did you see the <b>plan</b> ?\nB: if you drop a plan it breaks\nA: well, you know, yes"
PAGES = ["classifiers", "try-classifier", "predictions", "action-items", "recheck", "recordings"]


def test_pasted_and_uploaded_dialogue_through_every_interface(admin_client, run, command, tmp_path):
    address = reverse("api:predict", args=[run.pk])
    pasted = admin_client.post(address, {"text": TEXT}, "application/json").json()
    assert [(m["turn"], m["start"], m["label"], m["marker"]) for m in pasted[:2]] == [
        (0, 4, "referential", False),
        (1, 3, "generic", False),
    ]
    assert pasted[2]["marker"]
    (tmp_path / "talk.txt").write_text(TEXT)
    uploaded = admin_client.post(address, {"file": SimpleUploadedFile("talk.txt", TEXT.encode())}).json()
    assert uploaded == command("predict", run.pk, tmp_path / "talk.txt", "--json")
    rows = csv.DictReader(io.StringIO(command("predict", run.pk, tmp_path / "talk.txt")))
    assert [float(row["probability"]) for row in rows] == pytest.approx(
        [m["probability"] for m in pasted], abs=1e-4
    )
    page = admin_client.post(
        reverse("try-classifier", args=[run.corpus_id]), {"run": run.pk, "text": TEXT}
    ).text
    assert all(f'class="badge {label}"' in page for label in ("referential", "generic", "discourse"))
    assert "<b>plan" not in page


def test_what_cannot_be_classified_says_why(admin_client, run, command, tmp_path):
    def refusal(run, text):
        response = admin_client.post(reverse("api:predict", args=[run.pk]), {"text": text})
        assert response.status_code == 400
        return response.text

    assert "Give some dialogue" in refusal(run, "")
    assert "over 500 mentions" in refusal(run, "A: you\n" * 501)
    assert "oracle" in refusal(train(run.corpus, "svm", features="Ctxt"), TEXT)
    with pytest.raises(CommandError, match="no file or folder"):
        command("predict", run.pk, tmp_path / "absent.txt")
    (tmp_path / "none.txt").write_text("A: hello\nB: hi")
    assert command("predict", run.pk, tmp_path / "none.txt", "--json") == []


def test_applying_stores_predictions_that_are_not_labels(admin_client, corpus, run):
    labels, address = Label.objects.count(), reverse("api:prediction-sets", args=[corpus.pk])
    assert admin_client.post(reverse("predictions", args=[corpus.pk]), {"run": run.pk}).status_code == 302
    assert [job.state for job in run_queued()] == ["succeeded"]
    runs.delete(None, run)
    (made,) = admin_client.get(address).json()["results"]
    generic = corpus.mentions.filter(utterance__text__startswith="if you")
    assert made["counts"] == {"generic": generic.count(), "referential": 64 - generic.count()}
    judged = predictions.with_predictions(corpus.mentions.all(), PredictionSet.objects.get())
    assert set(judged.filter(predicted="generic")) == set(generic)
    assert (Label.objects.count(), corpus.mentions.filter(gold="").count()) == (labels, 16)
    assert admin_client.delete(f"{address}{made['id']}/").status_code == 204
    assert not Prediction.objects.exists()


def test_a_job_that_fails_half_way_leaves_no_predictions(admin_client, corpus, run, monkeypatch):
    monkeypatch.setattr(predictions, "reveal", lambda target: 1 / 0)
    admin_client.post(reverse("api:prediction-sets", args=[corpus.pk]), {"run": run.pk}, "application/json")
    assert [job.state for job in run_queued()] == ["failed"]
    assert not PredictionSet.objects.exists()
    assert not Prediction.objects.exists()


def test_action_items_follow_gold_and_else_predictions(admin_client, corpus, run, command):
    def items(**filters):
        address = reverse("api:action-items", args=[corpus.pk])
        return admin_client.get(address, {"page_size": 100, **filters}).json()["results"]

    by_gold = corpus.mentions.filter(gold__in=["singular", "plural"]).count()
    assert len(items()) == by_gold
    command("apply", run.pk)
    unlabelled = corpus.mentions.filter(gold="", utterance__text__endswith="?").count()
    assert len(items()) == by_gold + unlabelled > by_gold
    assert len(items(min_confidence=1)) == by_gold
    assert {item["utterance"]["speaker"] for item in items(speaker="b")} == {"B"}
    assert all(item["utterance"]["after"][0]["speaker"] == "C" for item in items())
    assert command("actions", "meetings", "--speaker", "b", "--json") == items(speaker="b")
    assert len(list(csv.DictReader(io.StringIO(command("actions", "meetings"))))) == by_gold + unlabelled
    page = admin_client.get(reverse("action-items", args=[corpus.pk]))
    assert f"{by_gold + unlabelled} utterances" in page.text


def test_the_action_item_file_is_inert_and_leaves_out_fillers(admin_client, run, command):
    other = make_corpus(
        [talk("=A: =1+1 did you see the plan ?", "B: did it, you know, go ?", id="c")], "other"
    )
    command("apply", run.pk, "--corpus", "other")
    response = admin_client.get(reverse("action-items", args=[other.pk]), {"export": "csv"})
    (row,) = csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))
    assert (row["speaker"], row["text"][:5], row["source"]) == ("'=A", "'=1+1", "predicted")
    assert row["after"] == "B: did it, you know, go ?"


def test_a_contradicted_label_goes_to_adjudication(admin_client, client, member, corpus, run):
    address, wrong = (
        reverse("api:recheck", args=[run.pk]),
        corpus.mentions.get(gold="generic", utterance__act="el.inf"),
    )
    (found,) = admin_client.get(address, {"min_confidence": 0.7}).json()["results"]
    assert (found["mention"], found["gold"], found["label"]) == (wrong.pk, "generic", "referential")
    assert admin_client.get(address, {"min_confidence": 1}).json()["count"] == 0
    client.force_login(member(corpus, "viewer"))
    assert client.post(address, {"min_confidence": 0.7}, "application/json").status_code == 403
    page = admin_client.post(reverse("recheck", args=[corpus.pk]) + "?min_confidence=0.7", follow=True)
    assert "waiting for adjudication" in page.text
    assert list(cases(None, corpus, "referred")) == [wrong]
    corpus.mentions.filter(pk=wrong.pk).update(gold="singular")
    assert admin_client.get(address, {"min_confidence": 0}).json()["count"] == 0


def test_the_command_lists_and_sends_contradicted_labels(corpus, run, command):
    wrong = corpus.mentions.get(gold="generic", utterance__act="el.inf")
    assert "did [you]" in command("recheck", run.pk, "--min-confidence", 0.7)
    assert command("recheck", run.pk, "--min-confidence", 0.7, "--send", "--json") == {"sent": 1}
    assert list(cases(None, corpus, "referred")) == [wrong]


def test_who_may_see_and_start_things(client, member, django_user_model, corpus, run):
    pages = [reverse(name, args=[corpus.pk]) for name in PAGES]
    lists = [
        reverse(f"api:{name}", args=[corpus.pk])
        for name in ("prediction-sets", "paper-reports", "action-items")
    ]
    outsider = django_user_model.objects.create_user("outsider")
    for user, status in (
        (member(corpus, "viewer"), 200),
        (member(corpus, "annotator"), 403),
        (outsider, 404),
    ):
        client.force_login(user)
        addresses = [*pages, *lists, reverse("api:recheck", args=[run.pk])]
        assert {client.get(address).status_code for address in addresses} == {status}
        assert client.post(reverse("api:predict", args=[run.pk]), {"text": TEXT}).status_code == status
        for address in (pages[0], pages[2], pages[5], *lists[:2]):
            assert client.post(address, {"run": run.pk}).status_code == max(status, 403)
    assert not corpus.jobs.filter(state="queued").exists()


def test_empty_pages_say_what_to_do(admin_client, db):
    corpus = make_corpus([talk("A: did you?")])
    for name in PAGES[:5]:
        assert 'class="empty"' in admin_client.get(reverse(name, args=[corpus.pk])).text
    assert "no gold labels" in admin_client.post(reverse("classifiers", args=[corpus.pk])).text
