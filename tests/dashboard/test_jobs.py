import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from annotation.models import Corpus
from dashboard.templatetags.jobs import rough_span, span
from tests.jobs import define, run_queued
from worker import jobs, registry, states

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def job(db, monkeypatch):
    def run(attempt):
        attempt.progress(0.5, "Half", {"epoch": 1, "seconds": 2, "train_loss": 3.5})
        return {"run": 7, "summary": MARKUP}

    kind = define(monkeypatch, run, queue="training", result_url=lambda job: "/the-result/")
    return jobs.submit(None, kind, Corpus.objects.create(name="talk"), {}, f"Train {MARKUP}")


def test_pages_say_when_no_worker_could_take_the_job(admin_client, job):
    def warned():
        pages = ("/jobs/", "/jobs/workers/", job.get_absolute_url())
        return {"No worker is running" in admin_client.get(page).text for page in pages}

    assert warned() == {True}
    registry.renew({"short": 2})
    assert warned() == {True}
    assert admin_client.get(f"/api/v1/jobs/{job.pk}/").json()["no_worker"]
    registry.leave()
    registry.renew({"short": 2, "training": 1})
    assert warned() == {False}


def test_a_watched_job_leads_on_to_its_result(admin_client, job):
    status = f"/jobs/{job.pk}/status/"
    assert "hx-get" in admin_client.get(status).text
    run_queued()
    assert admin_client.get(status).headers["HX-Refresh"] == "true"
    assert admin_client.get(status + "?follow=1").headers["HX-Redirect"] == "/the-result/"
    page = admin_client.get(job.get_absolute_url()).text
    assert 'href="/the-result/"' in page
    assert MARKUP not in page + admin_client.get("/jobs/").text
    ((title, chart),) = admin_client.get(f"/jobs/{job.pk}/live/").json()["curves"]
    assert (title, chart["data"][0]["x"], chart["data"][0]["y"]) == ("Train loss", [1], [3.5])


@pytest.mark.parametrize("prefix", ["", "/api/v1"])
def test_only_an_owner_cancels(client, member, job, prefix):
    for role, state in (("annotator", "queued"), ("viewer", "queued"), ("owner", "cancelled")):
        client.force_login(member(job.corpus, role))
        client.post(f"{prefix}/jobs/{job.pk}/cancel/")
        job.refresh_from_db()
        assert job.state == state


def test_workers_name_only_the_jobs_that_one_may_see(client, member, job):
    registry.renew({"training": 1})
    states.claim(job.pk, registry.process_name())
    for role, named in (("viewer", 1), ("annotator", 0)):
        client.force_login(member(job.corpus, role))
        (worker,) = client.get("/api/v1/workers/").json()["workers"]
        assert (len(worker["jobs"]), worker["other_jobs"]) == (named, 1 - named)
        assert ("Train &lt;img" in client.get("/jobs/workers/").text) == bool(named)


def test_the_api_filters_jobs(admin_client, job):
    def count(query):
        return admin_client.get(f"/api/v1/jobs/?{query}").json()["count"]

    assert [count("state=queued"), count("state=failed"), count(f"corpus={job.corpus_id}")] == [1, 0, 1]
    assert "state" in admin_client.get("/api/v1/jobs/?state=odd").json()["error"]["fields"]


def test_the_commands(job):
    run_queued()
    call_command("jobs", "--json", stdout=(output := StringIO()))
    (listed,) = json.loads(output.getvalue())
    assert listed.items() >= {"id": job.pk, "state": "succeeded", "attempt": 1, "run": 7}.items()
    with pytest.raises(CommandError, match="already succeeded"):
        call_command("cancel", job.pk)
    with pytest.raises(CommandError, match="There is no job"):
        call_command("cancel", 10**30)


@pytest.mark.parametrize(
    ("seconds", "exact", "rough"),
    [
        (0.2, "0 s", "5 s"),
        (58, "58 s", "1 min"),
        (200, "3 min 20 s", "3 min"),
        (7500, "2 h 5 min", "2 h 5 min"),
    ],
)
def test_lengths_of_time(seconds, exact, rough):
    assert (span(timedelta(seconds=seconds)), rough_span(timedelta(seconds=seconds))) == (exact, rough)
