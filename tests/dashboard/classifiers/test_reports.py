from django.urls import reverse

from tests.corpora import make_corpus
from tests.jobs import run_queued
from tests.runs import chats
from worker.jobs import result_url


def test_one_click_gives_the_tables_and_the_errors(admin_client, client, member, corpus):
    other = make_corpus(chats(10), "Secret chats")
    admin_client.post(reverse("classifiers", args=[corpus.pk]), {"other": other.pk})
    (job,) = run_queued()
    page = admin_client.get(result_url(job)).text
    for part in (
        "Table 1.",
        "Sent + Ctxt + POS + Q_DA (oracle)",
        "Table 4.",
        "Table 5.",
        "tested on Secret chats",
    ):
        assert part in page
    latex = admin_client.get(result_url(job) + "&export=latex&table=table-3").text
    assert r"Q\_DA" in latex
    errors = reverse("report-errors", args=[corpus.pk, job.result["report"]])
    assert "did <mark>you</mark> see" in admin_client.get(errors, {"in": "question"}).text
    assert "No such errors" in admin_client.get(errors, {"gold": "referential"}).text

    client.force_login(member(corpus, "owner"))
    assert "Secret" not in client.get(result_url(job)).text
    record = client.get(reverse("api:paper-report", args=[corpus.pk, job.result["report"]])).json()
    assert (record["transfers"], record["ablation"]["rows"][-1]["figures"]["accuracy"]["value"]) == (
        [],
        47 / 48,
    )
    start = reverse("api:paper-reports", args=[corpus.pk])
    assert client.post(start, {"other": other.pk}, "application/json").status_code == 404


def test_the_command_prints_the_tables(corpus, command):
    assert "| Total | 16 | 16 | 16 | 48 |" in command("report", "meetings")


def test_a_run_s_page_has_its_confusion_matrix_and_charts(admin_client, run):
    page = admin_client.get(run.get_absolute_url()).text
    assert "gold=generic&amp;label=referential" in page
    assert "Accuracy by number of labels" in page
