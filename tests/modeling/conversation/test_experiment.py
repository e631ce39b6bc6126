import json
import shutil
import sys
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from modeling.conversation import artifact, fusion, gradients, lda
from modeling.conversation.candidates import share_of_top, stored_scores
from modeling.conversation.splits import divide
from modeling.conversation.vocabulary import UNKNOWN, Vocabulary
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError
from modeling.models import Workspace, get_model
from modeling.models.conversation import PAPER_RECIPE
from tests.chats import chats, tiny_settings

CHATS = chats(150)
QUICK = {"learning_rate": 0.02, "dropout": 0, "epochs": 6}


def train(folder, name="r-conv", conversations=CHATS, workspace=None, **settings):
    return get_model(name).train(
        conversations, tiny_settings(name, **settings), Workspace(folder, **workspace or {})
    )


def value(outcome, name="perplexity"):
    return outcome.metrics[name].figure.value


def weights(folder):
    return (folder / artifact.WEIGHTS).read_bytes()


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    names = ["baseline", "r-conv", "r-lda-conv", "copy-conv"]
    outcomes = {
        name: train(folder / name, name, workspace={"seed": i}, **QUICK) for i, name in enumerate(names)
    }
    return SimpleNamespace(folder=folder, outcomes=outcomes)


def test_roles_and_copying_help_where_the_text_has_them(runs):
    baseline, roles, copying = (runs.outcomes[name] for name in ("baseline", "r-conv", "copy-conv"))
    assert value(copying) < value(roles) < value(baseline)
    assert value(copying, "recall@1/pmi") > 0.6 < value(copying, "recall@1/tfidf")


def test_all_models_and_seeds_are_measured_on_the_same_items(runs):
    for name in ("perplexity", "dev_perplexity", "perplexity/role/poster", "recall@1", "mrr/pmi"):
        assert len({outcome.metrics[name].signature for outcome in runs.outcomes.values()}) == 1
    metrics = runs.outcomes["baseline"].metrics
    assert metrics["perplexity"].signature != metrics["dev_perplexity"].signature


def test_another_vocabulary_has_another_signature(runs, tmp_path):
    small, full = train(tmp_path, vocabulary_size=20).metrics, runs.outcomes["r-conv"].metrics
    assert small["perplexity"].signature != full["perplexity"].signature
    assert small["recall@1"].signature == full["recall@1"].signature


@pytest.mark.parametrize("name", ["r-lda-conv", "copy-conv"])
def test_the_saved_model_gives_the_reported_figures(runs, name):
    outcome, model = runs.outcomes[name], artifact.load(runs.folder / name)
    test = divide(CHATS, model.settings).test
    turns = [
        (t, turn.role, values)
        for c in test
        for t, (turn, values) in enumerate(zip(c.turns, model.log_probabilities(c.turns), strict=True))
    ]
    for metric, chosen in {
        "perplexity": [values for _, _, values in turns],
        "perplexity/role/responder": [values for _, role, values in turns if role == "responder"],
        "perplexity/turn/2": [values for t, _, values in turns if t == 1],
    }.items():
        assert value(outcome, metric) == pytest.approx(np.exp(-np.concatenate(chosen).mean()), rel=1e-4)
    assert share_of_top(stored_scores(runs.folder / name)["likelihood"], 1).mean() == value(
        outcome, "recall@1"
    )

    again = get_model(name).evaluate(CHATS, "test", "pmi", Workspace(runs.folder / name))
    assert again.metrics["perplexity"].figure == outcome.metrics["perplexity"].figure
    assert again.metrics["recall@1"].figure == outcome.metrics["recall@1/pmi"].figure


def test_one_seed_gives_one_result_on_any_number_of_cores(tmp_path):
    threads = torch.get_num_threads()
    for folder, count, seed in (("a", 1, 0), ("b", 3, 0), ("c", 1, 1)):
        torch.set_num_threads(count)
        train(tmp_path / folder, "r-lda-conv", CHATS[:40], {"seed": seed}, ranking=False)
    torch.set_num_threads(threads)
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != weights(tmp_path / "c")


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    def interrupt(fraction, message, point=None):
        if point and point["epoch"] > 2.4:
            raise KeyboardInterrupt

    def run(folder, **workspace):
        train(tmp_path / folder, "copy-conv", CHATS[:40], workspace, epochs=4, samples=64, ranking=False)

    run("unbroken")
    with pytest.raises(KeyboardInterrupt):
        run("broken", checkpoint=tmp_path / "checkpoint", progress=interrupt)
    points = []
    run("broken", checkpoint=tmp_path / "checkpoint", progress=lambda f, m, point=None: points.append(point))
    assert min(point["epoch"] for point in points if point) > 2
    assert weights(tmp_path / "broken") == weights(tmp_path / "unbroken")

    next((tmp_path / "checkpoint").iterdir()).write_bytes(b"damaged")
    run("again", checkpoint=tmp_path / "checkpoint")
    assert weights(tmp_path / "again") == weights(tmp_path / "unbroken")


def test_twenty_conversations_stop_early_and_keep_the_best_epoch(tmp_path):
    reports = []
    workspace = {"progress": lambda fraction, message, point=None: reports.append((fraction, point or {}))}
    outcome = train(tmp_path, "baseline", chats(20, turns=4), workspace, epochs=100, learning_rate=0.05)
    curve = [point["dev_perplexity"] for _, point in reports if "dev_perplexity" in point]
    assert len(curve) < 100
    assert value(outcome, "dev_perplexity") == pytest.approx(min(curve))
    assert "Too few turns" in outcome.metrics["recall@1"].figure.reason
    fractions = [fraction for fraction, _ in reports]
    assert fractions == sorted(fractions)


def test_the_unknown_word_is_learnt_even_when_every_word_fits(tmp_path):
    conversations = chats(40)
    for number, chat in enumerate(conversations):
        chat.turns.append(
            Turn("P", "thanks " + "".join("bcdfghjklm"[int(d)] * 2 for d in str(number)), "poster")
        )
    train(tmp_path, "baseline", conversations, ranking=False, **QUICK)
    model = artifact.load(tmp_path)
    assert (
        np.exp(model.score(model.read(CHATS[0].turns), [[*model.vocabulary.encode("thanks"), UNKNOWN]], ""))[
            0, 1
        ]
        > 0.02
    )


def test_the_sampled_softmax_is_as_good_as_the_exact_where_most_words_occur_once(tmp_path):
    words = map("".join, product("bcdfghjklm", repeat=4))
    conversations = [
        replace(c, turns=[replace(t, text=f"{t.text} {next(words)}") for t in c.turns]) for c in CHATS
    ]
    sampled, exact = (
        value(train(tmp_path, conversations=conversations, softmax=kind, samples=128, ranking=False))
        for kind in ("sampled", "exact")
    )
    assert sampled == pytest.approx(exact, rel=0.02)


def test_tokens_and_topics_are_cached_and_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch):
    def run(folder):
        train(
            tmp_path / folder, "lda-conv", CHATS[:30], {"cache": tmp_path / "cache"}, ranking=False, epochs=1
        )
        return weights(tmp_path / folder)

    first = run("first")
    for file in (tmp_path / "cache").iterdir():
        file.write_bytes(file.read_bytes()[:100])
    assert run("rebuilt") == first
    monkeypatch.delattr(lda, "fit_lda")
    monkeypatch.delattr(Vocabulary, "build")
    assert run("cached") == first


def test_without_gensim_only_topic_models_are_refused_and_told_what_to_run(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    assert value(train(tmp_path, "r-conv", CHATS[:30], ranking=False, epochs=1)) > 1
    with pytest.raises(InputError, match=r"python -m modeling\.install_gensim"):
        train(tmp_path, "lda-conv", CHATS[:30])


def test_the_papers_recipe_and_float32_both_learn(tmp_path, monkeypatch):
    monkeypatch.setattr(gradients, "training_precision", lambda device: torch.float32)
    points = []
    workspace = {"progress": lambda fraction, message, point=None: points.append(point or {})}
    train(tmp_path, workspace=workspace, **PAPER_RECIPE, epochs=4, ranking=False)
    curve = [point["dev_perplexity"] for point in points if "dev_perplexity" in point]
    assert curve[-1] < 0.9 * curve[0]


def test_fused_learns_on_dev_and_is_null_with_a_reason_without_its_encoder(tmp_path, monkeypatch):
    def bag_of_letters(texts):
        counts = np.array([[text.count(letter) for letter in "dnoabc"] for text in texts]) + 0.1
        return counts / np.linalg.norm(counts, axis=1, keepdims=True)

    monkeypatch.setattr(fusion, "load_encoder", lambda name: SimpleNamespace(embed=bag_of_letters))
    outcome = train(tmp_path / "online", encoder="any", scorer="fused")
    assert value(outcome, "recall@1") > 0.7 > value(outcome, "recall@1/likelihood")
    again = get_model("r-conv").evaluate(CHATS, "test", None, Workspace(tmp_path / "online"))
    assert value(again, "mrr") == value(outcome, "mrr")

    def offline(name):
        raise InputError("No connection.")

    monkeypatch.setattr(fusion, "load_encoder", offline)
    for outcome in (
        train(tmp_path / "offline", encoder="any"),
        get_model("r-conv").evaluate(CHATS, "test", None, Workspace(tmp_path / "online")),
    ):
        assert outcome.metrics["recall@1/fused"].figure.reason == "No connection."
        assert value(outcome, "recall@1/tfidf") > 0.6


def with_roles(names):
    return [
        replace(c, turns=[replace(t, role=names[(n + i) % len(names)]) for i, t in enumerate(c.turns)])
        for n, c in enumerate(chats(20, seed=5))
    ]


def test_named_roles_train_and_too_many_are_refused(tmp_path, runs):
    meetings = with_roles(["Chair", "designer", "marketing"])
    outcome = train(tmp_path, conversations=meetings, epochs=1)
    assert outcome.details["roles"] == ["chair", "designer", "marketing"]
    assert value(outcome, "perplexity/role/chair") > 1
    with pytest.raises(InputError, match="knows the roles chair, designer, marketing, but not 'poster'"):
        get_model("r-conv").evaluate(CHATS, "all", None, Workspace(tmp_path))
    other = get_model("r-conv").evaluate(meetings, "all", None, Workspace(runs.folder / "r-conv"))
    assert "whoever opens" in other.notes[0]
    with pytest.raises(InputError, match="has 20 roles"):
        train(tmp_path, conversations=with_roles([f"role{n}" for n in range(20)]))


def test_a_model_is_not_tested_on_what_it_trained_on(runs):
    workspace, splits = Workspace(runs.folder / "r-conv"), divide(CHATS, tiny_settings("r-conv"))
    everything = [replace(c, id=f"again-{c.id}", split="test") for c in CHATS]
    outcome = get_model("r-conv").evaluate(everything, "test", None, workspace)
    assert outcome.details == {"conversations": {"test": len(splits.dev) + len(splits.test)}}


def test_copies_in_a_supplied_test_split_are_reported_and_measured_alike_both_times(tmp_path):
    marked = [replace(c, split="train" if i < 20 else "dev") for i, c in enumerate(CHATS[:25])]
    marked += [replace(c, id=f"test-{c.id}", split="test") for c in CHATS[:3] + CHATS[25:30]]
    trained = train(tmp_path, conversations=marked, ranking=False)
    assert any(note.startswith("3 dev and test conversations repeat") for note in trained.notes)
    again = get_model("r-conv").evaluate(marked, "test", None, Workspace(tmp_path))
    assert again.metrics["perplexity"].signature == trained.metrics["perplexity"].signature


def test_a_corpus_of_unknown_words_is_flagged(runs):
    foreign = [Conversation(id="x", turns=[Turn("A", "zzq zzr zzs"), Turn("B", "zzt zzu zzv")])]
    outcome = get_model("r-conv").evaluate(foreign, "all", None, Workspace(runs.folder / "r-conv"))
    assert any(note.startswith("75% of the tokens are outside") for note in outcome.notes)


def test_hopeless_runs_are_refused_with_the_cause(tmp_path):
    with pytest.raises(InputError, match="no words"):
        train(tmp_path, conversations=[Conversation(id=str(n), turns=[Turn("A", " ")]) for n in range(20)])
    with pytest.raises(InputError, match="diverged"):
        train(tmp_path, learning_rate=10, word_learning_rate=10)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("file", "spoil", "message"),
    [
        (artifact.WEIGHTS, lambda data: data[:-1] + b"x", "checksum"),
        (artifact.DESCRIPTION, lambda data: data[:50], "damaged"),
        (artifact.DESCRIPTION, lambda data: json.dumps(json.loads(data) | {"version": 99}).encode(), "newer"),
    ],
)
def test_a_damaged_artifact_is_refused(runs, tmp_path, file, spoil, message):
    folder = shutil.copytree(runs.folder / "baseline", tmp_path / "copy")
    (folder / file).write_bytes(spoil((folder / file).read_bytes()))
    with pytest.raises(InputError, match=message):
        artifact.load(folder)
