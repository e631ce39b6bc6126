"""The agreement coefficients, as functions of sums over items.

Each is 1 - observed disagreement / disagreement expected by chance. Both are kept class by class: summed
over the classes they give the overall coefficient, and alone that of one class against the rest.
"""

import numpy as np

Disagreement = tuple[np.ndarray, np.ndarray]  # observed and expected, each [..., classes]


def rating_sums(counts: np.ndarray) -> np.ndarray:
    """Each item's part in the totals of the next two: [items, classes] -> [items, 4, classes].

    `counts` says how many raters gave each class; every item has at least two.
    """
    raters = counts.sum(axis=1, keepdims=True)
    unlike = counts * (raters - counts) / (raters - 1)  # a row of the coincidence matrix, less its diagonal
    return np.stack([counts / raters, unlike / raters, counts, unlike], axis=1)


def fleiss(totals: np.ndarray) -> Disagreement:
    """Fleiss (1971). Every item weighs the same, however many rated it."""
    items = totals[..., 0, :].sum(axis=-1, keepdims=True)
    share = totals[..., 0, :] / items
    return totals[..., 1, :] / items, share * (1 - share)


def krippendorff(totals: np.ndarray) -> Disagreement:
    """Krippendorff's nominal alpha. Every rating weighs the same, and chance draws without replacement."""
    counts = totals[..., 2, :]
    ratings = counts.sum(axis=-1, keepdims=True)
    return totals[..., 3, :] / ratings, counts * (ratings - counts) / (ratings * (ratings - 1))


def pair_sums(first: np.ndarray, second: np.ndarray, classes: int) -> np.ndarray:
    """What each item adds to the totals of `cohen`: two of [items] -> [items, 3, classes]."""
    one_hot = np.eye(classes)
    a, b = one_hot[first], one_hot[second]
    return np.stack([a, b, a * (1 - b)], axis=1)


def cohen(totals: np.ndarray) -> Disagreement:
    """Cohen (1960): chance follows each rater's own mix of classes. For use summed over the classes."""
    shares = totals / totals[..., :1, :].sum(axis=-1, keepdims=True)
    return shares[..., 2, :], shares[..., 0, :] * (1 - shares[..., 1, :])
