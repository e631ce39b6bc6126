"""Held-out accuracy against the number of labels: would more labelling pay?"""

from typing import Any

import numpy as np

from modeling.you.classifier import Classifier
from modeling.you.features import Features
from modeling.you.fitting import classify
from modeling.you.scoring import Scorer
from modeling.you.study import Study, Trial

SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2)
FEWEST = 8  # labels at a point of the curve


class LearningCurve:
    """Each fold's classifier is fitted again on nested random samples of its training labels."""

    def __init__(self, study: Study, features: Features) -> None:
        self.study, self.features = study, features
        self.sizes = [len(study.labelled(trial.train)) for trial in study.trials]
        shares = [share for share in SHARES if share * min(self.sizes) >= FEWEST]
        self.predicted = {share: np.zeros(len(study.rows), int) for share in shares}

    def add(self, trial: Trial, classifier: Classifier) -> None:
        shuffled = np.random.default_rng(self.study.seed).permutation(self.study.labelled(trial.train))
        for share, predicted in self.predicted.items():
            sample = shuffled[: round(share * len(shuffled))]
            predicted[trial.test] = classify(
                self.study,
                self.features,
                classifier.settings,
                classifier.tagsets,
                sample,
                trial.test,
                classifier,
            )

    def details(self, scorer: Scorer, with_all: np.ndarray) -> dict[str, Any] | None:
        """`with_all` are the classes predicted from all labels. `gain` is what their second half added."""
        if not self.predicted:
            return None
        steps = {
            share: classes[self.study.measured] for share, classes in {**self.predicted, 1: with_all}.items()
        }
        points = [
            {
                "labels": round(share * np.mean(self.sizes)),
                **scorer.mean(classes == scorer.gold).figure.as_dict(),
            }
            for share, classes in steps.items()
        ]
        gains = (steps[1] == scorer.gold).astype(int) - (steps[1 / 2] == scorer.gold)
        return {"points": points, "gain": scorer.mean(gains).figure.as_dict()}
