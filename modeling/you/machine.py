"""A support vector machine with an RBF kernel: fitted by scikit-learn, kept and applied as arrays."""

from dataclasses import dataclass

import numpy as np

from modeling.you.calibration import probabilities
from modeling.you.features import Features, Weights
from modeling.you.space import Points, Space

_KERNEL_VALUES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Machine:
    space: Space
    support: Points
    coefficients: np.ndarray  # [support, classes]
    intercepts: np.ndarray  # [classes]
    gamma: float
    sharpness: np.ndarray  # see `calibration`

    def decide(self, features: Features, rows: np.ndarray) -> np.ndarray:
        """Decision values [rows, classes]."""
        step = max(1, _KERNEL_VALUES_AT_ONCE // max(1000, len(self.support)))
        parts = (self.space.points(features, rows[at : at + step]) for at in range(0, len(rows), step))
        values = [self.support.kernel(points, self.gamma) @ self.coefficients for points in parts]
        return np.concatenate(values) + self.intercepts

    def predict(self, features: Features, rows: np.ndarray) -> np.ndarray:
        """Probabilities [rows, classes]. Only mentions among `rows` count as each other's neighbours."""
        own = self.decide(features, rows)
        return probabilities(own, features.neighbours[rows][:, rows] @ own, self.sharpness)


class Problem:
    """Training mentions and their kernel, which fits to any part of them share."""

    def __init__(self, features: Features, rows: np.ndarray, blocks: Weights) -> None:
        self.space = Space.fit(features, rows, blocks)
        self.points = self.space.points(features, rows)
        variance = self.points.variance()
        # The kernel is 1/e at the mean squared distance between two training mentions.
        self.gamma = 0.5 / variance if variance > 1e-6 else 1.0
        self.kernel = self.points.kernel(self.points, self.gamma)

    def solve(self, gold: np.ndarray, classes: int, cost: float, part: np.ndarray | None = None) -> Machine:
        """Fit each class against the rest, on all the mentions or those where `part` is true."""
        import sklearn
        from sklearn.svm import SVC

        used = np.arange(len(gold)) if part is None else np.flatnonzero(part)
        kernel = self.kernel if part is None else self.kernel[np.ix_(used, used)]
        coefficients, intercepts = np.zeros((len(gold), classes), np.float32), np.zeros(classes)
        for index in [1] if classes == 2 else range(classes):
            belongs = gold[used] == index
            if belongs.all() or not belongs.any():
                intercepts[index] = 1 if belongs.any() else -1
                continue
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                fitted = SVC(C=cost, kernel="precomputed").fit(kernel, belongs)
            coefficients[used[fitted.support_], index] = fitted.dual_coef_[0]
            intercepts[index] = fitted.intercept_[0]
        if classes == 2:
            coefficients[:, 0], intercepts[0] = -coefficients[:, 1], -intercepts[1]
        support = np.asarray(coefficients.any(axis=1))
        uncalibrated = np.array([1.0, 0.0])
        return Machine(
            self.space, self.points[support], coefficients[support], intercepts, self.gamma, uncalibrated
        )
