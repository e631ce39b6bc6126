import pytest

from modeling.errors import InputError
from modeling.progress import silent
from tests.runs import TINY, chat_corpus
from worker import experiments, grid, jobs
from worker.experiments import Plan
from worker.models import Run

pytestmark = pytest.mark.django_db

SMALL = {name: value for name, value in TINY.items() if name != "topics"}


@pytest.fixture
def corpus():
    return chat_corpus()


def carry_out(corpus, **plan):
    return experiments.request(None, corpus, Plan(**plan)).run_now(silent)


def test_the_papers_experiment_trains_four_on_one_snapshot_and_ends_on_its_tables(corpus, admin_client):
    job = carry_out(corpus, settings=TINY)
    runs = list(Run.objects.order_by("pk"))
    assert [run.model for run in runs] == ["baseline", "r-conv", "lda-conv", "r-lda-conv"]
    assert len({run.snapshot_id for run in runs}) == 1
    page = admin_client.get(jobs.result_url(job)).text
    assert "Table 2. Perplexity" in page
    assert "Table 3. Response ranking" in page
    assert f"{runs[3].evaluation.figures['dev_perplexity'].value:.1f}" in page


def test_a_grid_drops_weak_sizes_and_trains_each_seed_of_the_best_on_dev(corpus, admin_client):
    sizes = {"embedding_size": [4, 16], "hidden_size": [4, 16]}
    job = carry_out(
        corpus, models=["baseline"], settings=SMALL | {"epochs": 2}, grid=sizes, drop_weak=True, seeds=2
    )
    children = list(job.children.all())
    assert [(child.kind, child.params["settings"]["epochs"]) for child in children] == (
        [("trial", 1)] * 4 + [("trial", 2)] * 2 + [("train", 2)] * 2
    )

    def ranked(trials):
        return [
            each.params["sizes"] for each in sorted(trials, key=lambda each: each.result["dev_perplexity"])
        ]

    assert [child.params["sizes"] for child in children[4:6]] == ranked(children[:4])[:2]
    first, second = Run.objects.order_by("pk")
    assert (first.seed, second.seed, len(first.trials)) == (0, 1, 6)
    assert ranked(children[4:6])[0].items() <= first.settings.items()
    assert "dev perplexity, after one epoch" in admin_client.get(jobs.result_url(job) + "&view=grid").text


def test_the_papers_grid_has_150_trials(corpus):
    params = experiments.request(None, corpus, Plan(paper_grid=True)).params
    assert [len(grid.candidates(params["grid"], each["settings"])) for each in params["entries"]] == [
        25,
        25,
        50,
        50,
    ]


def test_a_failed_trial_cannot_win():
    sizes = [{"topics": 2}, {"topics": 3}]
    trials = [
        grid.Trial(sizes=each, screening=False, dev_perplexity=value)
        for each, value in zip(sizes, (None, 9), strict=True)
    ]
    assert grid.next_round(sizes, trials, False) == ([{"topics": 3}], False)


def test_a_preset_gives_way_to_what_is_set(corpus):
    plan = Plan(["baseline", "svm"], {"learning_rate": "0.5", "cost": 2}, preset="paper")
    lstm, svm = (each["settings"] for each in experiments.request(None, corpus, plan).params["entries"])
    assert (lstm["optimizer"], lstm["learning_rate"], svm["cost"]) == ("sgd", 0.5, 2)


def test_one_failed_model_fails_the_experiment_and_keeps_the_others(corpus):
    with pytest.raises(InputError, match=r"Train Baseline: .*min_turns.* 1 of 2 runs"):
        carry_out(corpus, models=["baseline", "svm"], settings={"min_turns": 9})
    assert [run.model for run in Run.objects.all()] == ["svm"]


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"grid": {"hidden_size": [0]}}, "hidden_size must be"),
        ({"grid": {"hidden_size": []}}, "no value"),
        ({"grid": {"epochs": [1, 2]}}, "ranges over embedding_size"),
        ({"grid": {"hidden_size": range(2, 400)}}, "The most is 500"),
        ({"models": ["svm"], "paper_grid": True}, "conversation models only"),
        ({"seeds": 11}, "from 1 to 10"),
        ({"settings": {"colour": 1}}, "no setting 'colour'"),
        ({"preset": "quick"}, "no preset 'quick'"),
    ],
)
def test_a_bad_plan_is_refused_at_once(corpus, plan, cause):
    with pytest.raises(InputError, match=cause):
        experiments.request(None, corpus, Plan(**plan))
