"""Fitting a classifier to some of a study's mentions, and judging others with it."""

from dataclasses import replace

import numpy as np

from modeling.you.acts import tagset_of
from modeling.you.classifier import Classifier, machine_names
from modeling.you.examples import by_conversation
from modeling.you.features import Features, blocks_of
from modeling.you.settings import SvmSettings
from modeling.you.study import Study


def fit_classifier(
    study: Study, features: Features, train: np.ndarray, wanted: np.ndarray
) -> tuple[Classifier, np.ndarray]:
    """Learn from the rows `train` the machines that the rows `wanted` need, and judge those rows.

    Rows of both kinds are judged by inner folds. If all rows are wanted, so is the plain machine.
    """
    tagsets = learnt_tagsets(study, train) if "DA" in study.settings.features else []
    names = np.array(machine_names(study.examples, tagsets))
    needed = {*names[wanted], "plain"} if len(wanted) == len(study.rows) else set(names[wanted])
    machines, probabilities = {}, np.zeros((len(study.rows), len(study.task.classes)))
    for name in sorted(map(str, needed)):
        machines[name], inner = study.fit_calibrated(
            features, train, blocks_of(study.settings, name == "tagged")
        )
        probabilities[train[names[train] == name]] = inner[names[train] == name]
        if len(unseen := np.setdiff1d(wanted[names[wanted] == name], train)):
            probabilities[unseen] = machines[name].predict(features, unseen)
    return Classifier(study.settings, machines, tagsets), probabilities


def classify(
    study: Study,
    features: Features,
    settings: SvmSettings,
    tagsets: list[str],
    train: np.ndarray,
    test: np.ndarray,
    calibrated: Classifier | None = None,
) -> np.ndarray:
    """The classes of the rows `test`, learnt from the rows `train`. It is quick, as it calibrates nothing."""
    names = np.array(machine_names([study.examples[row] for row in test], tagsets))
    classes = np.zeros(len(test), int)
    for name in set(names):
        machine = study.fit(features, train, blocks_of(settings, name == "tagged"))
        if calibrated:
            machine = replace(machine, sharpness=calibrated.machines[name].sharpness)
        classes[names == name] = machine.predict(features, test[names == name]).argmax(axis=1)
    return classes


def learnt_tagsets(study: Study, train: np.ndarray) -> list[str]:
    examples = (study.examples[row] for row in study.labelled(train))
    return sorted({tagset for c, _ in by_conversation(examples) if (tagset := tagset_of(c)) is not None})
