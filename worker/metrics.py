"""What the metrics are called, which way is better, and which are shown together."""

from collections.abc import Iterable

RANKING = ("recall@1", "recall@2", "recall@5", "mrr")
SCORERS = {"likelihood": "likelihood", "pmi": "PMI", "tfidf": "TF-IDF", "fused": "fused"}
LISTED = {"conversation": ("perplexity", "recall@1"), "classifier": ("accuracy", "f1")}

# Among ten candidates in a random order.
CHANCE = {
    "recall@1": 0.1,
    "recall@2": 0.2,
    "recall@5": 0.5,
    "mrr": sum(1 / rank for rank in range(1, 11)) / 10,
}

_TITLES = {
    "mrr": "MRR",
    "f1": "F",
    "majority_f1": "Majority F",
    "brier": "Brier score",
    "train_tokens_per_second": "Tokens a second",
}


def title_of(metric: str) -> str:
    base, _, rest = metric.partition("/")
    title = _TITLES.get(base) or base.replace("_", " ").capitalize()
    if base in RANKING and rest:
        return f"{title} by {SCORERS.get(rest, rest)}"
    return f"{title}, {part_of(metric)}" if rest else title


def part_of(metric: str) -> str:
    """The role, turns or scorer that a metric is confined to."""
    kind, _, value = metric.partition("/")[2].partition("/")
    return {"role": value, "turn": f"turn {value.replace('-', '–')}"}.get(kind) or SCORERS.get(kind, kind)


def lower_is_better(metric: str) -> bool:
    return "perplexity" in metric.partition("/")[0] or metric == "brier"


def columns(family: str, view: str, scorer: str, measured: Iterable[str]) -> list[str]:
    """The metrics that a view shows, of those that were measured. The first leads."""
    measured = list(measured)
    if family == "classifier":
        return ["accuracy", "f1", "precision", "recall"]
    chosen = {
        "roles": [name for name in measured if name.startswith("perplexity/role/")],
        "turns": [name for name in measured if name.startswith("perplexity/turn/")],
        "scorers": [name for each in SCORERS if each != "tfidf" and (name := f"recall@1/{each}") in measured],
        "paper": ["perplexity", "dev_perplexity", f"recall@1/{scorer}", f"recall@2/{scorer}"],
    }
    return chosen.get(view) or ["perplexity", *(f"{name}/{scorer}" for name in RANKING)]
