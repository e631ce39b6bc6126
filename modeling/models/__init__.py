"""The models that can be trained. A `Model` defined in any module of this package is one of them.

These modules load on every page and command, so they import torch, gensim and scikit-learn only
inside the functions that train.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from modeling.dialogue import Conversation
from modeling.discovery import discover
from modeling.errors import InputError
from modeling.progress import Progress, silent
from modeling.settings import Settings

if TYPE_CHECKING:
    from modeling.statistics.metric import Metric

Family = Literal["classifier", "conversation"]


@dataclass(frozen=True)
class Workspace:
    """What training and evaluation get besides conversations and settings."""

    artifact: Path  # the model's folder: training fills it, evaluation reads it
    seed: int = 0
    progress: Progress = silent
    cache: Path | None = None  # a folder for work that other runs on the same conversations can reuse
    checkpoint: Path | None = None  # a folder that outlives an interrupted attempt


@dataclass(frozen=True)
class Outcome:
    """What training or evaluation found."""

    metrics: dict[str, Metric]
    notes: list[str] = field(default_factory=list)  # sentences for the reader: what was dropped or guessed
    details: dict[str, Any] = field(default_factory=dict)  # JSON for the run's page


@dataclass(frozen=True)
class Model:
    name: str
    title: str
    summary: str
    family: Family
    position: int  # its place in lists
    settings: type[Settings]
    train: Callable[[Sequence[Conversation], Any, Workspace], Outcome]
    # Conversations, the split to measure ("test", "dev" or "all"), and a scorer where the family has them.
    evaluate: Callable[[Sequence[Conversation], str, str | None, Workspace], Outcome]
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


@cache
def all_models() -> dict[str, Model]:
    return {model.name: model for model in sorted(discover(__name__, Model), key=lambda m: m.position)}


def get_model(name: str) -> Model:
    try:
        return all_models()[name.strip().lower()]
    except KeyError:
        raise InputError(f"There is no model {name!r}. The models are: {', '.join(all_models())}.") from None
