import zipfile

import pytest
from django.core.exceptions import PermissionDenied

from annotation.models import Snapshot
from modeling.conversation.artifact import load
from modeling.errors import InputError
from modeling.progress import silent
from tests.corpora import labelled, make_corpus, talk
from tests.jobs import run_queued
from tests.runs import chat_corpus, tiny, train
from worker import artifacts, evaluating, jobs, runs, storage, training
from worker.models import Evaluation, Job, Run

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def corpus():
    return chat_corpus()


def evaluate(run, on, **options):
    result = evaluating.request(None, [run], on, **options).run_now(silent).result
    return Evaluation.objects.get(pk=result["evaluations"][0])


def test_a_run_keeps_what_is_needed_to_repeat_and_load_it(corpus, tmp_path):
    run = train(corpus, "r-conv", seed=3)
    assert (run.seed, run.settings["hidden_size"], run.job.result["run"]) == (3, 8, run.pk)
    assert "torch" in run.versions
    assert any("dev_perplexity" in point for point in run.curves)
    metric = run.evaluation.scores.get(name="perplexity").metric
    assert metric.sums.shape == (8 * 4, 2)  # turns, as there are under ten test conversations
    assert metric.sums[:, 1].sum() == metric.figure.n == 8 * (8 + 7 + 6 + 7)  # words and an end, by turn
    with artifacts.archive(run) as archive:
        zipfile.ZipFile(archive).extractall(tmp_path)
    assert load(tmp_path / f"run-{run.pk}").name == "r-conv"


def test_evaluating_on_its_own_snapshot_repeats_the_figure_whatever_the_corpus_has_become(corpus):
    run = train(corpus, "baseline")
    chat_corpus(seed=1)
    before, again = run.evaluation.figures["perplexity"], evaluate(run, run.snapshot).figures["perplexity"]
    assert (again.value, again.n) == pytest.approx((before.value, before.n))
    assert evaluate(run, corpus).figures["perplexity"].n == 2 * before.n


def test_a_classifier_is_measured_on_another_corpus(corpus):
    run = train(corpus, "svm-lexical")
    accuracy = evaluate(run, chat_corpus("other", 10, seed=1), split="all").figures["accuracy"]
    assert (accuracy.value, accuracy.n) == (1, 20)
    with pytest.raises(InputError, match="no gold labels"):
        evaluating.request(None, [run], make_corpus([talk("A: hello you")], "bare"))


@pytest.mark.parametrize(
    ("model", "values", "seed", "cause"),
    [
        ("lstm", {}, 0, "no model 'lstm'"),
        ("baseline", {"epochs": 0}, 0, "epochs must be a whole number from 1"),
        ("baseline", {"topics": 5}, 0, "no setting 'topics'"),
        ("baseline", {}, -1, "seed must be"),
        ("baseline", {}, 0, "at least 10 conversations, and has 3"),
        ("svm", {}, 0, "needs two classes"),
    ],
)
def test_a_mistake_is_named_before_anything_is_stored(model, values, seed, cause):
    count = 3 if "conversations" in cause else 12
    corpus = make_corpus([talk(labelled(f"A: you {n}", annotator1="generic")) for n in range(count)])
    with pytest.raises(InputError, match=cause):
        training.request(None, corpus, model, values, seed).queue()
    assert not Job.objects.exists()


def test_a_failure_during_training_leaves_nothing(corpus):
    with pytest.raises(InputError, match="min_turns"):
        train(corpus, "baseline", min_turns=9)
    assert (Run.objects.count(), Snapshot.objects.count()) == (0, 0)


def test_a_cancel_after_the_files_are_stored_leaves_nothing(corpus, monkeypatch):
    job, store = training.request(None, corpus, "svm", {}).queue(), artifacts.store

    def store_then_cancel(*arguments):
        stored = store(*arguments)
        jobs.cancel(None, job)
        return stored

    monkeypatch.setattr(artifacts, "store", store_then_cancel)
    assert [each.state for each in run_queued()] == ["cancelled"]
    assert (Run.objects.count(), list(storage.files_in("artifacts"))) == (0, [])


def test_only_owners_train_and_only_with_listed_encoders(corpus, member):
    with pytest.raises(PermissionDenied):
        training.request(member(corpus, "adjudicator"), corpus, "svm", {}).queue()
    owner = member(corpus, "owner")
    with pytest.raises(InputError, match="encoder must be one of"):
        training.request(owner, corpus, "encoder", {"encoder": "some/folder"}).queue()
    assert training.request(owner, corpus, "baseline", tiny("baseline")).queue().state == "queued"


def test_a_damaged_artifact_is_refused_by_name(corpus):
    run = train(corpus, "svm")
    (artifacts.local_folder(run) / "run.json").write_text("{}")
    with pytest.raises(InputError, match=rf"run\.json of run {run.pk} is damaged"):
        evaluate(run, run.snapshot)


def test_deleting_the_last_run_removes_its_files_and_snapshot(corpus, django_capture_on_commit_callbacks):
    first, second = train(corpus, "svm"), train(corpus, "svm", seed=1)
    assert first.snapshot == second.snapshot
    with django_capture_on_commit_callbacks(execute=True):
        runs.delete(None, first)
        assert evaluate(second, second.snapshot).figures["accuracy"].n == 16
        runs.delete(None, second)
    assert (Snapshot.objects.count(), list(storage.files_in(""))) == (0, [])
