import io
import zipfile

import pytest
from django.core.management import CommandError
from rest_framework.test import APIClient

from tests.commands import command
from tests.jobs import run_queued
from tests.runs import chat_corpus, stored, tiny, train
from worker.models import Job, Run

pytestmark = pytest.mark.django_db


@pytest.fixture
def corpus():
    return chat_corpus()


def client_of(user):
    client = APIClient()
    client.force_authenticate(user)
    return client


@pytest.fixture
def owner(corpus, member):
    return client_of(member(corpus, "owner"))


def test_train_wait_read_evaluate_and_download(corpus, owner):
    job = owner.post("/api/v1/runs/", {"corpus": corpus.pk, "model": "svm", "settings": {"cost": 2}})
    assert (job.status_code, job.json()["run"]) == (202, None)
    run_queued()
    address = f"/api/v1/runs/{owner.get('/api/v1/jobs/').json()['results'][0]['run']}/"
    run = owner.get(address).json()
    assert (run["settings"]["cost"], run["metrics"]["accuracy"]["n"]) == (2, 16)
    owner.post(f"{address}evaluate/", {"split": "all"})
    owner.post(f"{address}rerun/", {"seed": 5})
    run_queued()
    assert [
        each["metrics"]["accuracy"]["n"] for each in owner.get(f"{address}evaluations/").json()["results"]
    ] == [16, 80]
    assert (Run.objects.first().seed, Run.objects.first().settings) == (5, run["settings"])
    download = owner.get(f"{address}download/", HTTP_ACCEPT="application/zip")
    assert f"run-{run['id']}/run.json" in zipfile.ZipFile(io.BytesIO(download.getvalue())).namelist()


@pytest.mark.parametrize(
    ("extra", "cause"),
    [({"settings": {"epochs": 0}}, "epochs must be"), ({"epochs": 1}, "no field 'epochs'")],
)
def test_a_mistake_is_named(corpus, owner, extra, cause):
    response = owner.post("/api/v1/runs/", {"corpus": corpus.pk, "model": "baseline", **extra})
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]


def test_runs_are_filtered_sorted_named_and_deleted(corpus, owner):
    middle, best, worst = stored(corpus, loss=4), stored(corpus, "r-conv", 3), stored(corpus, loss=5)

    def listed(query):
        return [run["id"] for run in owner.get(f"/api/v1/runs/?{query}").json()["results"]]

    assert listed("sort=perplexity") == [best.pk, middle.pk, worst.pk]
    assert listed("model=baseline") == [worst.pk, middle.pk]
    assert (
        owner.patch(f"/api/v1/runs/{middle.pk}/", {"name": " my\nrun", "starred": True}).json()["title"]
        == "my run"
    )
    assert listed("starred=true") == listed("name=MY") == [middle.pk]
    assert owner.delete(f"/api/v1/runs/{worst.pk}/").status_code == 204
    assert listed("") == [best.pk, middle.pk]


@pytest.mark.parametrize(
    ("role", "reading", "writing"), [("viewer", 200, 403), ("annotator", 403, 403), (None, 404, 404)]
)
def test_who_may_read_and_change_a_run(corpus, member, role, reading, writing):
    run = stored(corpus)
    client = client_of(member(corpus, role) if role else member(chat_corpus("other", 1), "owner"))
    address = f"/api/v1/runs/{run.pk}/"
    assert client.get(address).status_code == reading
    assert client.get("/api/v1/runs/").json()["count"] == (reading == 200)
    assert (client.get(f"/api/v1/compare/?runs={run.pk}").status_code == 200) == (reading == 200)
    attempts = [client.patch(address, {"name": "x"}), client.delete(address), client.post(f"{address}rerun/")]
    attempts += [
        client.post(f"{address}evaluate/"),
        client.post("/api/v1/experiments/", {"corpus": corpus.pk}),
    ]
    assert {response.status_code for response in attempts} == {writing}


def test_models_describe_their_settings(owner):
    settings = {each["name"]: each for each in owner.get("/api/v1/models/lda-conv/").json()["settings"]}
    assert (settings["topics"]["default"], settings["topics"]["low"]) == (50, 2)
    assert owner.get("/api/v1/models/").json() == command("models", "--json")


def test_the_api_and_the_command_give_one_comparison(corpus, owner):
    a, b = stored(corpus).pk, stored(corpus, "r-conv", 3.9).pk
    assert owner.get(f"/api/v1/compare/?runs={a},{b}").json() == command("compare", a, b, "--json")
    assert owner.get(f"/api/v1/compare/?runs={a}&runs={b}&export=latex").text == command(
        "compare", a, b, "--format", "latex"
    )
    assert "R-Conv is better than Baseline." in command("compare", a, b)
    assert owner.get("/api/v1/compare/?runs=x").status_code == 400


def test_the_commands_print_what_scripts_expect(corpus):
    settings = [f"--set={name}={value}" for name, value in tiny("baseline").items()]
    trained = command("train", "talk", "--model", "baseline", *settings, "--json")
    assert list(trained) == ["run", "metrics"]
    for name in ("perplexity", "recall@1", "recall@2", "recall@5", "train_tokens_per_second"):
        assert {"value", "low", "high", "n"} <= trained["metrics"][name].keys()
    evaluated = command("evaluate", trained["run"], "--scorer", "tfidf", "--json")
    assert list(evaluated) == ["metrics"]
    assert evaluated["metrics"]["recall@1"] == trained["metrics"]["recall@1/tfidf"]
    assert command("train", "talk", "--model", "svm", "--queue", "--json") == {
        "job": Job.objects.get(state="queued").pk
    }
    command("runs", trained["run"], "--name", "first", "--star")
    assert "first ★" in command("runs")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("train", "talk", "--model", "svm", "--set", "cost"), "KEY=VALUE"),
        (("train", "chat", "--model", "svm"), "The corpora are: talk"),
        (("evaluate", 99), "no run 99"),
        (("compare", 10**30), "no run"),
    ],
)
def test_a_command_names_a_mistake(corpus, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command(*arguments)


def test_a_command_trains_again_or_finds_common_ground(corpus):
    first, second = train(corpus, "baseline"), train(chat_corpus("other", seed=1), "baseline")
    again = command("runs", first.pk, "--again", "--seed", 3, "--json")
    assert (again["settings"], again["seed"]) == (first.settings, 3)

    def rows(*options):
        panels = command("compare", first.pk, second.pk, *options, "--json")["panels"]
        return [[row["runs"] for row in panel["rows"]] for panel in panels]

    assert rows("--metric", "recall@1") == [[[first.pk]], [[second.pk]]]
    assert rows("--metric", "recall@1", "--evaluate") == [[[first.pk], [second.pk]]]
    assert rows("--train") == [[[first.pk], [Run.objects.first().pk]]]
