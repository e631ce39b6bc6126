"""How well predicted classes match gold."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from modeling.statistics.bootstrap import Units, resampled_totals, with_interval
from modeling.statistics.metric import Metric, ratio_metric, signature_of
from modeling.statistics.shares import without_certainty
from modeling.you.examples import Example
from modeling.you.folds import conversation_numbers
from modeling.you.tasks import Task


class Scorer:
    """Measures any number of predictions for the same gold mentions."""

    def __init__(self, examples: Sequence[Example], gold: np.ndarray, task: Task) -> None:
        self.gold, self.task = gold, task
        conversations = conversation_numbers(examples)
        positions = np.array([example.position for example in examples])
        self.units = Units.of(conversations, conversations * (positions.max() + 1) + positions)
        items = [(e.conversation.id, e.position, e.mention.start, e.turn.text) for e in examples]
        self.signature = signature_of(task.classes, items, gold.tolist())

    def metrics(self, predicted: np.ndarray) -> dict[str, Metric]:
        return {
            name: replace(metric, figure=without_certainty(metric.figure, self.units))
            for name, metric in self._resampled(predicted).items()
        }

    def _resampled(self, predicted: np.ndarray) -> dict[str, Metric]:
        accuracy = self.mean(predicted == self.gold)
        if not (name := self.task.positive):
            return {"accuracy": accuracy, **self._averaged(predicted)}
        index = self.task.classes.index(name)
        chosen, true = (predicted == index).astype(int), (self.gold == index).astype(int)
        return {
            "accuracy": accuracy,
            "precision": self._ratio(chosen * true, chosen, f"No mention was predicted to be {name}."),
            "recall": self._ratio(chosen * true, true, f"No gold label is {name}."),
            "f1": self._ratio(2 * chosen * true, chosen + true, f"Nothing is {name}, in gold or predicted."),
        }

    def majority(self) -> dict[str, Metric]:
        """The paper's baseline: always the commonest class of the mentions that are measured."""
        return self._resampled(np.full_like(self.gold, np.bincount(self.gold).argmax()))

    def summary(self, probabilities: np.ndarray) -> tuple[dict[str, Metric], dict[str, Any]]:
        """A run's metrics, and the details for its page."""
        predicted, baseline = probabilities.argmax(axis=1), self.majority()
        squared_errors = np.square(probabilities - np.eye(len(self.task.classes))[self.gold]).sum(axis=1) / 2
        metrics = self.metrics(predicted) | {
            "majority_accuracy": baseline["accuracy"],
            "majority_f1": baseline["f1"],
            "brier": self.mean(squared_errors),
        }
        confidence, right = probabilities.max(axis=1), predicted == self.gold
        tenths = np.minimum(confidence * 10, 9).astype(int)
        calibration = [
            {
                "confidence": float(confidence[own].mean()),
                "accuracy": float(right[own].mean()),
                "n": int(own.sum()),
            }
            for own in (tenths == tenth for tenth in np.unique(tenths))
        ]
        return metrics, {"confusion": self.confusion(predicted), "calibration": calibration}

    def confusion(self, predicted: np.ndarray) -> dict[str, Any]:
        counts = np.zeros((len(self.task.classes),) * 2, int)
        np.add.at(counts, (self.gold, predicted), 1)
        return {"classes": self.task.classes, "counts": counts.tolist()}

    def mean(self, values: np.ndarray) -> Metric:
        return self._ratio(values, np.ones(len(values)), "There are no gold labels.")

    def _ratio(self, numerators: np.ndarray, denominators: np.ndarray, reason: str) -> Metric:
        return ratio_metric(
            numerators, denominators, self.units, signature=self.signature, reason=reason, n=len(self.gold)
        )

    def _averaged(self, predicted: np.ndarray) -> dict[str, Metric]:
        """Precision, recall and F averaged over the classes in gold. A class never chosen has precision 0."""
        classes = np.unique(self.gold)
        chosen, true = predicted == classes[:, None], self.gold == classes[:, None]
        sums = np.column_stack([self.units.sum(row) for row in (*(chosen & true), *chosen, *true)])
        totals = np.vstack([sums.sum(axis=0), resampled_totals(sums)])  # the sample, then its resamples
        hits, choices, truths = np.split(totals, 3, axis=1)  # each [1 + resamples, classes]
        parts = {"precision": (hits, choices), "recall": (hits, truths), "f1": (2 * hits, choices + truths)}
        metrics = {}
        for name, (numerators, denominators) in parts.items():
            means = (numerators / np.maximum(denominators, 1)).mean(axis=1, where=truths > 0)
            figure = with_interval(means[0], means[1:], len(self.gold), self.units, "")
            metrics[name] = Metric(figure, self.signature)
        return metrics
