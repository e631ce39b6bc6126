"""Training a classifier, and measuring it on mentions that it has not seen."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.models import Outcome, Workspace
from modeling.progress import stage
from modeling.you import held_out
from modeling.you.features import all_blocks, describe
from modeling.you.fitting import fit_classifier
from modeling.you.learning_curve import LearningCurve
from modeling.you.provenance import provenance
from modeling.you.settings import EncoderSettings, SvmSettings
from modeling.you.study import Study

logger = logging.getLogger(__name__)


def train(conversations: Sequence[Conversation], settings: SvmSettings, workspace: Workspace) -> Outcome:
    reading = 0.9 if isinstance(settings, EncoderSettings) else 0.1  # its share of the time
    if isinstance(settings, EncoderSettings) and Path(settings.encoder).is_dir():
        settings = replace(settings, encoder=str(Path(settings.encoder).resolve()))
    study = Study(conversations, settings, workspace.seed)
    labelled = [study.examples[row] for row in study.labelled(study.rows)]
    if "Prosodic" in settings.features and not any(example.mention.prosody for example in labelled):
        raise InputError("Prosodic features need audio, and no conversation with gold labels has any.")
    logger.info(
        "%s gold mentions in %s conversations. %s", len(labelled), len(study.conversations), study.protocol
    )

    workspace.progress(0, "Computing features")
    features = describe(
        study.examples, all_blocks(settings), settings, workspace.cache, stage(workspace.progress, 0, reading)
    )
    progress = stage(workspace.progress, reading, 1)
    curve = LearningCurve(study, features)
    probabilities = np.zeros((len(study.rows), len(study.task.classes)))
    if study.cross_validated:
        for done, trial in enumerate(study.trials):
            progress(done / (len(study.trials) + 1), f"Fitting fold {done + 1} of {len(study.trials)}")
            classifier, judged = fit_classifier(study, features, trial.train, trial.test)
            probabilities[trial.test] = judged[trial.test]
            curve.add(trial, classifier)
    progress(len(study.trials) / (len(study.trials) + 1), "Fitting the final model")
    classifier, judged = fit_classifier(study, features, study.final, study.rows)
    if not study.cross_validated:
        probabilities = judged
        curve.add(study.trials[0], classifier)

    measured, scorer = study.measured, study.scorer()
    classifier.save(workspace.artifact)
    held_out.write(
        workspace.artifact, study.examples, study.task.classes, study.gold, probabilities, measured
    )
    metrics, details = scorer.summary(probabilities[measured])
    right = probabilities.argmax(axis=1) == study.gold
    folds = [
        {"name": trial.name, "n": len(rows), "accuracy": float(right[rows].mean())}
        for trial in study.trials
        for rows in [study.labelled(trial.test)]
    ]
    details |= {"task": settings.task, "protocol": study.protocol, "oracle": settings.oracle, "folds": folds}
    details["learning_curve"] = curve.details(scorer, probabilities.argmax(axis=1))
    return Outcome(metrics, [*study.notes(), *provenance(labelled, settings.features)], details)
