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
from modeling.you.acts import tagset_of
from modeling.you.classifier import Classifier, machine_names
from modeling.you.features import Features, blocks_of, describe
from modeling.you.provenance import provenance
from modeling.you.scoring import Scorer
from modeling.you.settings import EncoderSettings, SvmSettings
from modeling.you.study import MOST_FITTED, Study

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
    blocks = blocks_of(settings, tags=True) | blocks_of(settings, tags=False)
    features = describe(
        study.examples, blocks, settings, workspace.cache, stage(workspace.progress, 0, reading)
    )
    progress = stage(workspace.progress, reading, 1)
    probabilities = np.zeros((len(study.rows), len(study.task.classes)))
    if study.cross_validated:
        for done, trial in enumerate(study.trials):
            progress(done / (len(study.trials) + 2), f"Fitting fold {done + 1} of {len(study.trials)}")
            probabilities[trial.test] = _fit(study, features, trial.train, trial.test)[1][trial.test]
    progress(len(study.trials) / (len(study.trials) + 2), "Fitting the final model")
    classifier, final = _fit(study, features, study.final, study.rows)
    if not study.cross_validated:
        probabilities = final

    measured = np.sort(np.concatenate([study.labelled(trial.test) for trial in study.trials]))
    classifier.save(workspace.artifact)
    held_out.write(
        workspace.artifact, study.examples, study.task.classes, study.gold, probabilities, measured
    )
    scorer = Scorer([study.examples[row] for row in measured], study.gold[measured], study.task)
    metrics, details = scorer.summary(probabilities[measured])
    right = probabilities.argmax(axis=1) == study.gold
    folds = [
        {"name": trial.name, "n": len(rows), "accuracy": float(right[rows].mean())}
        for trial in study.trials
        for rows in [study.labelled(trial.test)]
    ]
    details |= {"task": settings.task, "protocol": study.protocol, "oracle": settings.oracle, "folds": folds}
    return Outcome(
        metrics, [study.protocol, *_left_out(study), *provenance(labelled, settings.features)], details
    )


def _fit(
    study: Study, features: Features, train: np.ndarray, wanted: np.ndarray
) -> tuple[Classifier, np.ndarray]:
    """Learn from the rows `train` the machines that the rows `wanted` need, and judge those rows.

    Rows of both kinds are judged by inner folds. If all rows are wanted, so is the plain machine.
    """
    tagged = {
        id(study.examples[row].conversation): study.examples[row].conversation
        for row in study.labelled(train)
    }
    found = (
        {tagset_of(conversation) for conversation in tagged.values()}
        if "DA" in study.settings.features
        else set()
    )
    tagsets = sorted(tagset for tagset in found if tagset is not None)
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


def _left_out(study: Study) -> list[str]:
    notes = []
    senses = [
        e.mention.gold for e in study.examples if e.mention.gold and e.mention.gold not in study.task.class_of
    ]
    if senses:
        notes.append(f"This task leaves out {len(senses):,} gold labels: {', '.join(sorted(set(senses)))}.")
    if study.cross_validated and any(conversation.split for conversation in study.conversations):
        notes.append("The corpus's split was not used: its train or test part has too few gold labels.")
    if len(study.labelled(study.final)) > MOST_FITTED:
        notes.append(
            f"The machine was fitted on a sample of {MOST_FITTED:,} gold labels, which is its limit."
        )
    return notes
