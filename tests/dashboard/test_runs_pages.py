import csv
import io

import pytest

from tests.jobs import run_queued
from tests.runs import chat_corpus, stored, train
from worker import jobs
from worker.models import Job, Run

pytestmark = pytest.mark.django_db

MARKUP = "=<script>&_%"


@pytest.fixture
def corpus():
    return chat_corpus()


@pytest.fixture
def base(corpus):
    return f"/corpora/{corpus.pk}"


def test_empty_pages_say_what_to_do(base, admin_client):
    for page in ("runs", "compare"):
        assert "Train a model" in admin_client.get(f"{base}/{page}/").text


def test_the_form_has_the_settings_of_the_ticked_models(base, admin_client):
    assert "set-topics" not in admin_client.get(f"{base}/train/?models=baseline").text
    page = admin_client.get(
        f"{base}/train/?models=lda-conv&preset=paper", headers={"HX-Request": "true"}
    ).text
    assert "set-topics" in page
    assert "sgd (default)" in page


def test_one_model_is_one_job_and_several_are_an_experiment(base, admin_client):
    admin_client.post(f"{base}/train/", {"models": "svm", "set-features": ["Sent", "QM"], "set-cost": ""})
    admin_client.post(
        f"{base}/train/", {"models": ["baseline", "lda-conv"], "set-topics": "7", "grid-hidden_size": "8, 16"}
    )
    admin_client.post(f"{base}/train/", {"paper": "", "paper-seeds": 3})
    one, several, paper = Job.objects.all()
    assert (one.kind, one.params["settings"]["features"]) == ("train", ["Sent", "QM"])
    assert [each["settings"].get("topics") for each in several.params["entries"]] == [None, 7]
    assert several.params["grid"] == {"hidden_size": [8, 16]}
    assert [each["seeds"] for each in paper.params["entries"]] == [[0, 1, 2]] * 4


@pytest.mark.parametrize(
    ("posted", "cause"),
    [
        ({}, "Tick at least one"),
        ({"models": "baseline", "set-epochs": "900"}, "from 1 to 200"),
        ({"models": "svm", "set-task": "number"}, "needs two classes"),
    ],
)
def test_the_form_names_a_mistake(base, admin_client, posted, cause):
    response = admin_client.post(f"{base}/train/", posted)
    assert cause in response.text
    assert not Job.objects.exists()


def test_run_again_fills_the_form_with_the_runs_settings(corpus, base, admin_client):
    run = stored(corpus, "lda-conv", seed=4, topics=9, ranking=False, encoder="", learning_rate=0.00002)
    form = admin_client.get(f"{base}/train/{run.pk}/").context["form"]
    admin_client.post(f"{base}/train/", {name: value for name, value in form.initial.items() if value})
    assert (Job.objects.get().params["settings"], Job.objects.get().params["seed"]) == (run.settings, 4)


@pytest.mark.parametrize(
    "view", ["overview", "scorers", "roles", "turns", "curves", "grid", "settings", "paper"]
)
def test_a_name_stays_text_in_every_view(corpus, base, admin_client, view):
    a, b = stored(corpus), stored(corpus, loss=3, name=MARKUP, hidden_size=8)
    page = admin_client.get(f"{base}/compare/?runs={a.pk},{b.pk}&view={view}").text
    assert "=&lt;script&gt;" in page
    assert MARKUP not in page


def test_the_comparison_exports_its_tables(corpus, base, admin_client):
    a, b = stored(corpus), stored(corpus, "r-conv", 3, name=MARKUP)
    download = admin_client.get(f"{base}/compare/?runs={a.pk},{b.pk}&export=csv&table=scores")
    rows = list(csv.DictReader(io.StringIO(download.content.decode("utf-8-sig"))))
    assert [row["Model"] for row in rows] == ["Baseline", f"'{MARKUP}", "Chance", "TF-IDF"]
    assert float(rows[1]["Perplexity"]) == b.evaluation.figures["perplexity"].value


def test_compare_starts_with_the_newest_run_of_each_model(corpus, base, admin_client):
    _, new, other = stored(corpus, hidden_size=8), stored(corpus), stored(corpus, "r-conv")
    assert admin_client.get(f"{base}/compare/").url == f"{base}/compare/?runs={new.pk},{other.pk}"


def test_a_classifiers_pages(corpus, base, admin_client):
    run = train(corpus, "svm", features="Sent+Ctxt", task="all")
    other = train(corpus, "svm", seed=1, features="Sent+Ctxt", task="all")
    for address in (run.get_absolute_url(), f"{base}/runs/", f"{base}/compare/?runs={run.pk},{other.pk}"):
        assert ">oracle<" in admin_client.get(address).text
    assert "singular" in admin_client.get(f"{base}/compare/?runs={run.pk}&view=confusion").text.lower()


def test_a_viewer_reads_but_changes_nothing(corpus, base, client, member):
    run = stored(corpus)
    client.force_login(member(corpus, "viewer"))
    assert "Delete" not in client.get(run.get_absolute_url()).text + client.get(f"{base}/runs/").text
    posts = [
        (f"runs/{run.pk}/delete/", {}),
        (f"runs/{run.pk}/change/", {"name": "x"}),
        ("runs/", {"runs": run.pk}),
    ]
    posts += [(f"runs/{run.pk}/", {"split": "test"}), ("train/", {"models": "svm"})]
    assert {client.post(f"{base}/{address}", data).status_code for address, data in posts} == {403}
    assert Run.objects.get().name == ""


def test_sorting_never_ranks_different_signatures_together(corpus, base, admin_client):
    worst, apart, best = (
        stored(corpus, loss=5),
        stored(corpus, loss=4, signature="small"),
        stored(corpus, loss=3),
    )
    response = admin_client.get(f"{base}/runs/?sort=perplexity")
    assert [row[0] for row in response.context["rows"]] == [best, worst, apart]
    assert response.text.count("Ranked apart") == 1


def test_the_offer_of_common_ground_leads_to_one_table(corpus, base, admin_client):
    old = train(corpus, "svm")
    chat_corpus(seed=1)
    new = train(corpus, "svm-lexical")
    address = f"{base}/compare/?runs={old.pk},{new.pk}&reference={new.pk}"
    assert "Evaluate on common ground" in admin_client.get(address).text
    admin_client.post(address, {"evaluate": ""})
    (job,) = run_queued()
    result = admin_client.get(jobs.result_url(job))
    assert (len(result.context["sections"]), result.context["trouble"]) == (1, None)
    assert "Show them on common ground" in admin_client.get(address).text


def test_a_kept_comparison_outlives_a_deleted_run(corpus, base, admin_client):
    kept = stored(corpus)
    page = admin_client.get(f"{base}/compare/?runs={kept.pk},{kept.pk + 1}").text
    assert f"run {kept.pk + 1}." in page
    assert kept.get_absolute_url() in page
