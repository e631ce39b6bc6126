from annotation import predictions
from annotation.models import Annotator, Label, Prediction, PredictionSet
from annotation.plans import change_plan
from annotation.queue import deal
from dashboard.retraining import NEW_LABELS, retrain_if_due
from modeling.you import uncertainty
from tests.corpora import labelled, make_corpus, talk
from tests.jobs import run_queued
from worker.kinds import retrain


def test_the_queue_serves_the_least_certain_first(corpus, member):
    change_plan(None, corpus, order="uncertain")
    first, second = member(corpus, "annotator", "annotator2"), member(corpus, "annotator", "annotator3")
    assert deal(first, corpus, 3) == list(corpus.mentions.order_by("pk").values_list("pk", flat=True)[:3])
    retrain_if_due(corpus)
    retrain_if_due(corpus)
    assert [job.state for job in run_queued()] == ["succeeded"]
    ranked = sorted(Prediction.objects.values_list("probability", "mention", "label"))
    assert len(ranked) == 64
    assert deal(second, corpus, 5) == [mention for _, mention, _ in ranked[:5]]
    probability, mention, label = ranked[0]
    assert predictions.suggestions(corpus, [mention]) == {mention: (label, probability)}
    assert not predictions.applied_sets(corpus).exists()


def test_it_retrains_after_enough_new_labels_and_keeps_one_set(corpus):
    annotator = Annotator.objects.create(corpus=corpus, name="annotator2")

    def jobs_after(count):
        Label.objects.bulk_create(
            Label(mention=m, annotator=annotator, sense="generic") for m in corpus.mentions.all()[:count]
        )
        retrain_if_due(corpus)
        return len(run_queued())

    assert [jobs_after(count) for count in (0, NEW_LABELS - 1, 1)] == [1, 0, 1]
    assert (PredictionSet.objects.count(), Prediction.objects.count(), corpus.jobs.count()) == (1, 64, 1)


def test_in_a_large_corpus_it_learns_from_a_part_and_judges_what_still_wants_labels(db, monkeypatch):
    turns = [
        labelled("A: did you?", annotator1="singular"),
        labelled("B: you never can", annotator1="generic"),
    ]
    corpus = make_corpus([talk(*turns * 5, f"A: and you, {n}?", id=str(n)) for n in range(12)])
    learnt, judge = [], uncertainty.judge
    monkeypatch.setattr(
        uncertainty, "judge", lambda some, rest: learnt.append(len(some)) or judge(some, rest)
    )
    monkeypatch.setattr(retrain, "LESSON", 35)
    retrain_if_due(corpus)
    assert [job.state for job in run_queued()] == ["succeeded"]
    assert learnt == [4]
    assert Prediction.objects.count() == 12 * 11


def test_one_class_so_far_is_no_failure(db):
    corpus = make_corpus([talk(*[labelled("A: did you?", annotator1="singular")] * NEW_LABELS)])
    retrain_if_due(corpus)
    (job,) = run_queued()
    assert job.state == "succeeded"
    assert "needs two classes" in job.result["summary"]
