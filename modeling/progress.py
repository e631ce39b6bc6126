from collections.abc import Mapping
from typing import Protocol


class Progress(Protocol):
    """Told how far long work has come. Call it freely: the receiver decides how often to store.

    `point` adds to the learning curves. It has `epoch`, `seconds`, and one or more values to plot,
    such as `train_loss` or `dev_perplexity`. Lines for the log go through `logging`.
    """

    def __call__(self, fraction: float, message: str, point: Mapping[str, float] | None = None) -> None: ...


def silent(fraction: float, message: str, point: Mapping[str, float] | None = None) -> None:
    """The progress callback for a caller who is not watching."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that takes the whole from `start` to `end`."""

    def report(fraction: float, message: str, point: Mapping[str, float] | None = None) -> None:
        progress(start + (end - start) * fraction, message, point)

    return report
