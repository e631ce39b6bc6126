import statistics

import pytest
from django.http import Http404

from dashboard.comparison import summary, wording
from modeling.errors import InputError
from modeling.progress import silent
from tests.runs import chat_corpus, stored, train
from worker import evaluating
from worker.comparison import common_ground
from worker.comparison.question import Question, answer

pytestmark = pytest.mark.django_db


@pytest.fixture
def corpus():
    return chat_corpus()


def compared(*runs, **options):
    return answer(None, Question([run.pk for run in runs], **options))


def panels(*runs, **options):
    return summary.of(compared(*runs, **options))["panels"]


def differences(panel, metric="perplexity"):
    return [row["metrics"][metric]["difference"] for row in panel["rows"]]


def test_better_means_lower_perplexity_and_higher_recall(corpus):
    (panel,) = panels(
        stored(corpus, "r-conv", 3.9), stored(corpus, "baseline", 4), stored(corpus, "lda-conv", 4.1)
    )
    assert [row["title"] for row in panel["rows"]] == ["Baseline", "R-Conv", "LDA-Conv"]
    for metric in ("perplexity", "recall@1/likelihood"):
        assert [each and each["verdict"] for each in differences(panel, metric)] == [None, "better", "worse"]
    assert differences(panel)[1]["sentence"].startswith(
        "R-Conv is better than Baseline. Perplexity differs by −5."
    )
    beside = {name: figures["recall@1/likelihood"]["value"] for name, figures in panel["baselines"].items()}
    assert beside == pytest.approx({"Chance": 0.1, "TF-IDF": 0.46})


def test_a_repeated_run_gets_its_own_row_and_p_of_one(corpus):
    first, second = train(corpus, "baseline"), train(corpus, "baseline")
    (panel,) = panels(first, second)
    assert [row["title"] for row in panel["rows"]] == [f"Baseline #{first.pk}", f"Baseline #{second.pk}"]
    found = differences(panel)[1]
    assert (found["value"], found["corrected_p"], found["verdict"]) == (0, 1, "same")


def test_seeds_share_a_row_with_their_spread(corpus):
    seeds = [stored(corpus, loss=4 + seed / 50, seed=seed) for seed in range(3)]
    wide = stored(corpus, hidden_size=256)
    (panel,) = panels(*seeds, wide, reference=wide.pk)
    values = [run.evaluation.figures["perplexity"].value for run in seeds]
    row = panel["rows"][0]
    assert (row["title"], row["reference"], len(row["runs"])) == ("Baseline H=128", False, 3)
    cell = row["metrics"]["perplexity"]
    assert (cell["value"], cell["spread"]) == pytest.approx(
        (statistics.mean(values), statistics.stdev(values))
    )
    assert len(panels(*seeds, wide, seeds_apart=True)[0]["rows"]) == 4


def test_different_vocabularies_share_a_recall_but_never_a_perplexity(corpus):
    runs = train(corpus, "baseline"), train(corpus, "r-conv", vocabulary_size=10)
    first, second = panels(*runs)
    assert "different vocabularies" in second["why_apart"]
    assert differences(first) == differences(second) == [None]
    (together,) = panels(*runs, metric="recall@1")
    assert together["rows"][1]["metrics"]["perplexity"]["value"] is None
    assert differences(together, "recall@1/likelihood")[1]["p"] > 0

    job = common_ground.train(None, compared(*runs)).run_now(silent)
    assert len(answer(None, Question([runs[0].pk, *job.result["runs"]])).panels) == 1


def test_runs_of_different_snapshots_can_be_measured_on_common_ground(corpus):
    old = train(corpus, "svm")
    chat_corpus(seed=1)
    new = train(corpus, "svm-lexical")
    assert "gold labels changed" in panels(old, new)[1]["why_apart"]
    assert compared(old, new, on=new.snapshot_id).unmeasured == [old]
    common_ground.evaluate(None, compared(old, new, reference=new.pk)).run_now(silent)
    (panel,) = panels(old, new, on=new.snapshot_id)
    assert [row["metrics"]["accuracy"]["n"] for row in panel["rows"]] == [32, 32]
    assert panel["baselines"]["Majority class"]["accuracy"]["value"] == 0.5


def test_a_later_evaluation_adds_the_metrics_that_training_skipped(corpus):
    run = train(corpus, "baseline", ranking=False)
    assert common_ground.to_evaluate(None, compared(run, metric="recall@1")) == [run]
    evaluating.request(None, [run], run.snapshot).run_now(silent)
    assert panels(run)[0]["rows"][0]["metrics"]["recall@1/likelihood"]["n"] == 24


def test_classifiers_and_conversation_models_are_kept_apart(corpus):
    lstm, svm = stored(corpus), train(corpus, "svm")
    assert compared(lstm, svm).other_family == [svm]
    assert compared(lstm, svm, reference=svm.pk).other_family == [lstm]


def test_what_cannot_be_compared_is_refused(corpus, member):
    run = stored(corpus)
    with pytest.raises(InputError, match="no metric 'speed'"):
        compared(run, metric="speed")
    with pytest.raises(Http404):
        answer(member(corpus, "annotator"), Question([run.pk]))


def test_twenty_runs_take_as_few_queries_as_two(corpus, django_assert_max_num_queries):
    runs = [stored(corpus, hidden_size=size) for size in range(2, 22)]
    with django_assert_max_num_queries(5):
        assert len(panels(*runs)[0]["rows"]) == 20


@pytest.mark.parametrize(
    ("losses", "sentence"),
    [
        ((4.0, 3.5), "R-Conv scores best, and its lead over Baseline holds."),
        ((4.0, 3.999), "may be luck."),
        ((3.5, 4.0), "Baseline scores best, and its lead holds."),
        ((4.0, 4.0), ""),
    ],
)
def test_the_conclusion_claims_only_what_was_tested(corpus, losses, sentence):
    runs = [
        stored(corpus, model, loss).pk for model, loss in zip(("baseline", "r-conv"), losses, strict=True)
    ]
    said = wording.conclusion(answer(None, Question(runs)).panels[0], "perplexity")
    assert said.endswith(sentence) if sentence else not said
