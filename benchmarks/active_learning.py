"""How many labels the queue's least-certain-first order saves on AMI, against random order.

One team is held out to measure on. The other four are labelled a batch at a time from their gold, and after
each batch the queue's own classifier is trained again. Both orders start from the same random batch.
"""

import argparse
from collections.abc import Iterator
from copy import copy
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.ami import labelled_meetings
from dashboard.figures import number, written
from modeling.you.features import Features, blocks_of, describe
from modeling.you.study import NO_GOLD, Study, Trial
from modeling.you.uncertainty import SETTINGS

BATCH = 40
SHOWN = 4  # every so many batches get a row, and only there need random order be fitted
BLOCKS = blocks_of(SETTINGS, tags=True)


def simulate(
    study: Study, features: Features, trial: Trial, uncertain: bool, seed: int, steps: int
) -> Iterator[np.ndarray]:
    """After each batch, which of the measured mentions are the held-out team's and judged rightly."""
    waiting = np.random.default_rng(seed).permutation(study.labelled(trial.train))
    partial = copy(study)
    partial.gold = np.full_like(study.gold, NO_GOLD)
    size = BATCH if uncertain else BATCH * SHOWN
    for _ in range(steps * BATCH // size):
        batch, waiting = waiting[:size], waiting[size:]
        partial.gold[batch] = study.gold[batch]
        probabilities = partial.fit_calibrated(features, trial.train, BLOCKS)[0].predict(features, study.rows)
        yield ((probabilities.argmax(axis=1) == study.gold) & np.isin(study.rows, trial.test))[study.measured]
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

    def curve(uncertain: bool) -> np.ndarray:
        """[fits, measured mentions]: the share of the seeds with which each is judged rightly."""
        runs = product(study.trials, range(seeds))
        return sum(np.array([*simulate(study, features, t, uncertain, s, steps)]) / seeds for t, s in runs)

    random, least, scorer = curve(False), curve(True), study.scorer()
    print("| Labels | Random order | Least certain first | Difference | Labels that match random order |")
    print("|--:|--:|--:|--:|--:|")
    shown = least[SHOWN - 1 :: SHOWN]
    for row, (at_random, by_doubt) in enumerate(zip(random, shown, strict=True), 1):
        reached = np.flatnonzero(least.mean(axis=1) >= at_random.mean())
        needed = BATCH * (reached[0] + 1) if len(reached) else f"over {BATCH * steps}"
        gain = written(scorer.mean(by_doubt - at_random).figure)
        cells = [BATCH * SHOWN * row, number(at_random.mean()), number(by_doubt.mean()), gain, needed]
        print(f"| {' | '.join(map(str, cells))} |")
    print(f"| Mean | | | {written(scorer.mean((shown - random).mean(axis=0)).figure)} | |")


if __name__ == "__main__":
    main()
