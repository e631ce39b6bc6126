import json
import random

import pytest

from benchmarks.ami import labelled_meetings
from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.you import held_out, study
from modeling.you.classifier import Classifier
from tests.senses import meetings, mentions_of, said


def accuracy(outcome):
    return outcome.metrics["accuracy"].figure


def with_random_gold(conversations):
    pick = random.Random(0).choice
    for mention in mentions_of(conversations):
        mention.gold = pick(["generic", "singular"])
    return conversations


@pytest.mark.parametrize("model", ["svm", "svm-lexical"])
@pytest.mark.parametrize(("task", "classes"), [("two-way", 2), ("number", 2), ("all", 3)])
def test_it_learns_each_task_and_reports_the_baseline(train, model, task, classes):
    outcome = train(meetings(size=16), model, task=task)
    assert accuracy(outcome).value > 0.9 > 0.7 > outcome.metrics["majority_accuracy"].figure.value
    counts = outcome.details["confusion"]["counts"]
    assert (sum(map(sum, counts)), sum(map(any, counts))) == (accuracy(outcome).n, classes)
    assert outcome.notes[0] == "Measured out of fold, in 3 folds by group."
    json.dumps(outcome.details, allow_nan=False)


def test_labels_that_can_only_be_memorised_score_chance(train, evaluate):
    conversations = with_random_gold(meetings(12, size=16))
    outcome = train(conversations, "svm-lexical", cost=1000)
    assert 0.38 < accuracy(outcome).value < 0.62
    assert outcome.metrics["brier"].figure.value < 0.28
    again = evaluate(conversations, "all")
    assert accuracy(again) == accuracy(outcome)
    assert again.metrics["accuracy"].signature == outcome.metrics["accuracy"].signature


@pytest.mark.parametrize("split", [None, "test"])
def test_held_out_gold_has_no_effect_on_its_own_predictions(train, tmp_path, split):
    def judged(conversations):
        conversations[0].split = conversations[1].split = split
        train(conversations, "svm-lexical")
        return [mention.probabilities for mention in held_out.read(tmp_path)[:16]]

    changed = meetings()
    with_random_gold(changed[:2])
    assert judged(changed) == judged(meetings())


def test_a_supplied_split_is_used(train, evaluate):
    conversations = (
        meetings(4, split="train") + meetings(1, seed=1, split="dev") + meetings(2, seed=2, split="test")
    )
    outcome = train(conversations)
    assert (accuracy(outcome).n, outcome.details["folds"][0]["name"]) == (16, "Test")
    assert [accuracy(evaluate(conversations, split)).n for split in ("test", "dev", "all")] == [16, 8, 56]


def test_one_conversation_is_enough(train):
    outcome = train(meetings(1, size=12))
    assert accuracy(outcome).n == 12
    assert "stretch of turns" in outcome.notes[0]


@pytest.mark.parametrize(
    ("senses", "message"),
    [
        ([None] * 12, "no gold labels"),
        (["discourse"] * 12, "No gold label is one that this task uses"),
        (["singular", "plural"] * 6, "is referential. A classifier needs two classes"),
        (["singular", "generic"] * 2, "can use 4, and needs 10"),
        (["singular"] + ["generic"] * 11, "too few referential labels"),
    ],
)
def test_too_little_gold_is_refused_with_the_cause(train, tmp_path, senses, message):
    with pytest.raises(InputError, match=message):
        train([Conversation(turns=[said("you did", sense)]) for sense in senses])
    assert not list(tmp_path.iterdir())


def test_the_smallest_corpus_trains_though_a_fold_lacks_a_class(train):
    turns = [[said("did you?", "singular")] * 2, [said("you never know", "generic")] * 8]
    assert accuracy(train([Conversation(turns=each) for each in turns], "svm-lexical")).n == 10


def test_past_the_limit_a_sample_is_fitted(train, monkeypatch, tmp_path):
    monkeypatch.setattr(study, "MOST_FITTED", 20)
    outcome = train(meetings(), "svm-lexical")
    assert any("a sample of 20" in note for note in outcome.notes)
    assert len(Classifier.load(tmp_path).machines["plain"].support) <= 20


@pytest.mark.parametrize("other", [{"acts": False}, {"tagset": "other"}, {}])
def test_a_saved_classifier_works_whatever_the_acts(train, evaluate, tmp_path, other):
    train(meetings(), features="DA")
    outcome = evaluate(meetings(seed=1, **other))
    assert accuracy(outcome).value == 1
    assert any("only the question flag" in note for note in outcome.notes) == ("tagset" in other)
    predicted = list(Classifier.load(tmp_path).predict(iter(meetings(seed=1, gold=False, **other))))
    assert [p.label == "generic" for p in predicted] == ["if you" in p.example.turn.text for p in predicted]
    assert len(predicted) == 48
    assert all(0.5 < p.probability < 1 for p in predicted)


def test_an_oracle_is_marked_and_cannot_predict(train, tmp_path):
    assert not train(meetings()).details["oracle"]
    assert train(meetings(), features="sent+ctxt").details["oracle"]
    with pytest.raises(InputError, match="oracle"):
        list(Classifier.load(tmp_path).predict(meetings()))


def test_prosody_needs_audio(train):
    with pytest.raises(InputError, match="need audio"):
        train(meetings(), features="Prosodic")


def test_damaged_or_later_files_are_refused(train, tmp_path):
    train(meetings())
    (tmp_path / "plain.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        Classifier.load(tmp_path)
    (tmp_path / "classifier.json").write_text('{"version": 2}')
    with pytest.raises(InputError, match="later version"):
        Classifier.load(tmp_path)


def test_ami_leaving_out_one_team(train, real_data):
    conversations = labelled_meetings(real_data / "ami")
    paper, lexical = train(conversations), train(conversations, "svm-lexical")
    assert paper.metrics["majority_accuracy"].figure.value == pytest.approx(702 / 1375)
    assert sorted(fold["name"] for fold in paper.details["folds"]) == [
        "ES2002",
        "IS1001",
        "IS1005",
        "IS1006",
        "IS1008",
    ]
    assert accuracy(paper).value > 0.63
    assert accuracy(lexical).value > 0.79
    curve = lexical.details["learning_curve"]["points"]
    assert curve[0]["value"] < curve[-1]["value"] == accuracy(lexical).value
