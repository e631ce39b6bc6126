"""From decision values to probabilities."""

import numpy as np
from scipy.special import softmax


def probabilities(own: np.ndarray, near: np.ndarray, sharpness: np.ndarray) -> np.ndarray:
    """`own` and `near` are decision values [examples, classes]: the mention's, and its neighbours' mean.

    There is no intercept, so where neighbours have no weight the likeliest class is the SVM's choice.
    """
    return softmax(sharpness[0] * own + sharpness[1] * near, axis=1)


def calibrate(own: np.ndarray, near: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """The sharpness that makes held-out gold likeliest."""
    from scipy.optimize import minimize

    count, classes = own.shape
    # Platt's softened targets, which keep a small separable sample from giving certainty.
    targets = (np.eye(classes)[gold] * count / classes + 1) / (count / classes + classes)

    def loss(sharpness: np.ndarray) -> tuple[float, np.ndarray]:
        predicted = probabilities(own, near, sharpness)
        errors = predicted - targets
        gradient = np.array([(errors * own).sum(), (errors * near).sum()])
        return -(targets * np.log(predicted + 1e-12)).sum() / count, gradient / count

    return minimize(loss, [1.0, 0.0], jac=True, method="L-BFGS-B", bounds=[(0.01, 50), (0, 50)]).x
