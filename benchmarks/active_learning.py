"""How many labels the queue's least-certain-first order saves on AMI, against random order.

One team is held out to measure on. The other four are labelled a batch at a time from their gold, and after
each batch the queue's own classifier is trained again. Both orders start from the same random batch.
"""

import argparse
from collections.abc import Iterator
from copy import copy
from pathlib import Path

import numpy as np

from benchmarks.ami import labelled_meetings
from modeling.you.features import Features, blocks_of, describe
from modeling.you.study import NO_GOLD, Study, Trial
from modeling.you.uncertainty import SETTINGS

BATCH = 40
BLOCKS = blocks_of(SETTINGS, tags=True)


def simulate(
    study: Study, features: Features, trial: Trial, uncertain: bool, seed: int, steps: int
) -> Iterator[int]:
    """After each batch, how many of the held-out team's mentions are judged rightly."""
    waiting = np.random.default_rng(seed).permutation(study.labelled(trial.train))
    partial = copy(study)
    partial.gold = np.full_like(study.gold, NO_GOLD)
    for _ in range(steps):
        batch, waiting = waiting[:BATCH], waiting[BATCH:]
        partial.gold[batch] = study.gold[batch]
        probabilities = partial.fit_calibrated(features, trial.train, BLOCKS)[0].predict(features, study.rows)
        yield (probabilities.argmax(axis=1) == study.gold)[trial.test].sum()
        if uncertain:
            waiting = waiting[np.argsort(probabilities[waiting].max(axis=1), kind="stable")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ami", type=Path, help="the AMI corpus, with its youUsages")
    parser.add_argument("--quick", action="store_true", help="one seed and four batches")
    options = parser.parse_args()
    seeds, steps = (1, 4) if options.quick else (3, 20)
    study = Study(labelled_meetings(options.ami), SETTINGS)
    features = describe(study.examples, BLOCKS, SETTINGS)

    def curve(uncertain: bool, seed: int) -> np.ndarray:
        right = [list(simulate(study, features, trial, uncertain, seed, steps)) for trial in study.trials]
        return np.sum(right, axis=0) / len(study.measured)

    random, least = (np.array([curve(order, seed) for seed in range(seeds)]) for order in (False, True))
    print("| Labels | Random order | Least certain first | Labels with which it matches random order |")
    print("|--:|--:|--:|--:|")
    for step in range(3, steps, 4):
        reached = np.flatnonzero(least.mean(axis=0) >= random[:, step].mean())
        needed = BATCH * (reached[0] + 1) if len(reached) else f"over {BATCH * steps}"
        cells = [
            f"{each.mean():.3f} ({each.min():.3f}–{each.max():.3f})"
            for each in (random[:, step], least[:, step])
        ]
        print(f"| {BATCH * (step + 1)} | {' | '.join(cells)} | {needed} |")


if __name__ == "__main__":
    main()
