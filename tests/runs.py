"""Runs for tests: really trained at a tiny size, or stored with given sums."""

import random

import numpy as np

from annotation import snapshots
from modeling.models import Outcome, get_model
from modeling.progress import silent
from modeling.statistics.bootstrap import Units
from modeling.statistics.metric import ratio_metric
from tests.corpora import labelled, make_corpus, talk
from worker import training
from worker.models import Run
from worker.outcomes import record

TINY = {"epochs": 1, "embedding_size": 8, "hidden_size": 8, "topics": 2, "encoder": ""}
THINGS = ["printer", "laptop", "router", "screen", "disk", "modem", "mouse", "camera", "driver", "cable"]


def chats(count=40, seed=0):
    """Support chats, each with one singular and one generic "you"."""
    pick = random.Random(seed).choice
    return [
        talk(
            f"A: my {pick(THINGS)} fails since update {seed} {number}",
            labelled(f"B: did you restart the {pick(THINGS)} ?", annotator1="singular"),
            f"A: yes and the {pick(THINGS)} too",
            labelled(f"B: usually you need a new {pick(THINGS)}", annotator1="generic"),
            id=f"chat-{seed}-{number}",
            split={0: "test", 1: "dev"}.get(number % 5, "train"),
        )
        for number in range(count)
    ]


def chat_corpus(name="talk", count=40, seed=0):
    return make_corpus(chats(count, seed), name)


def tiny(model):
    known = get_model(model).settings.__struct_fields__ if get_model(model).family == "conversation" else ()
    return {name: value for name, value in TINY.items() if name in known}


def train(corpus, model, seed=0, **settings):
    return training.request(None, corpus, model, tiny(model) | settings, seed).run_now(silent).run


def stored(corpus, model="baseline", loss=4.0, seed=0, signature="same", size=30, name="", **settings):
    """A run with no files, whose loss per token is about `loss` on each of `size` conversations."""
    rng = np.random.default_rng([seed, round(loss * 1000)])
    units, tokens = Units(np.arange(size), size), np.full(size, 100)

    def metric(name, per_token, exponential=False):
        marks = {"signature": f"{signature} {name.partition('/')[0]}", "reason": ""}
        return ratio_metric(per_token * tokens, tokens, units, exponential=exponential, **marks)

    losses = loss + np.sin(np.arange(size)) / 2 + rng.normal(0, 0.02, size)
    parts = ("perplexity", "dev_perplexity", "perplexity/role/poster", "perplexity/turn/1")
    metrics = {name: metric(name, losses, exponential=True) for name in parts}
    for base in ("recall@1", "recall@2", "recall@5", "mrr"):
        metrics[f"{base}/likelihood"] = metric(base, 1 / losses)
        metrics[f"{base}/tfidf"] = metric(base, np.full(size, 0.46))
    snapshot = snapshots.take(corpus, labelled=False)
    run = Run.objects.create(
        **{"corpus": corpus, "snapshot": snapshot, "model": model, "family": "conversation", "seed": seed},
        **{"versions": {}, "artifact": "artifacts/none", "checksums": {}, "seconds": 1, "name": name},
        settings=get_model(model).settings.parse(settings).as_dict(),
        curves=[{"epoch": 1, "seconds": 1, "dev_perplexity": 60}],
    )
    record(run, snapshot, Outcome(metrics), from_training=True)
    return run
