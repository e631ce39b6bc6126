"""Grid search: which sizes to try next, and which won. Only dev perplexity decides."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import ceil
from typing import Any, TypedDict

SIZES = {"embedding_size": "K", "hidden_size": "H", "topics": "M"}
KEPT_SHARE = 1 / 3

Sizes = dict[str, int]


class Trial(TypedDict):
    sizes: Sizes
    screening: bool  # stopped after one epoch, to drop weak sizes early
    dev_perplexity: float | None  # None if it failed


def candidates(grid: Mapping[str, Sequence[int]], settings: Mapping[str, Any]) -> list[Sizes]:
    """A model without topics is not searched over M."""
    axes = {name: values for name, values in grid.items() if name in settings}
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def next_round(all_sizes: list[Sizes], trials: Sequence[Trial], screen: bool) -> tuple[list[Sizes], bool]:
    """The sizes still in the running, and whether they are to be screened. One is the winner."""
    if not trials:
        return all_sizes, screen
    screened = all(trial["screening"] for trial in trials)
    last = [trial for trial in trials if trial["screening"] == screened and trial["dev_perplexity"]]
    ranked = [trial["sizes"] for trial in sorted(last, key=lambda trial: trial["dev_perplexity"] or 0)]
    return ranked[: ceil(len(all_sizes) * KEPT_SHARE) if screened else 1], False


def written(sizes: Mapping[str, Any]) -> str:
    return ", ".join(f"{letter}={sizes[name]}" for name, letter in SIZES.items() if name in sizes)
