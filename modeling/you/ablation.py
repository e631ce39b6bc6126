"""The paper's SVM on several choices of features, all measured on the same mentions."""

from collections.abc import Mapping, Sequence

import numpy as np

from modeling.progress import Progress, silent
from modeling.statistics.metric import Metric
from modeling.you.features import all_blocks, describe
from modeling.you.fitting import classify, learnt_tagsets
from modeling.you.provenance import provenance
from modeling.you.report_tables import BASELINE, Ablation, Row
from modeling.you.settings import SvmSettings
from modeling.you.study import Study


def ablate(
    title: str, study: Study, choices: Sequence[str], progress: Progress = silent
) -> tuple[Ablation, np.ndarray]:
    """The table, and the classes that the last choice predicts for the measured mentions."""
    everything = SvmSettings.parse({"features": " ".join(choices)})
    features = describe(study.examples, all_blocks(everything), everything)
    scorer = study.scorer()
    rows = [row_of(BASELINE, scorer.majority())]
    predicted = np.zeros(len(study.rows), int)
    for done, choice in enumerate(choices):
        progress(done / len(choices), f"Fitting {choice}")
        settings = SvmSettings.parse({"features": choice})
        for trial in study.trials:
            tagsets, test = learnt_tagsets(study, trial.train), study.labelled(trial.test)
            predicted[test] = classify(study, features, settings, tagsets, trial.train, test)
        rows.append(row_of(choice, scorer.metrics(predicted[study.measured])))
    labelled = [study.examples[row] for row in study.labelled(study.rows)]
    notes = [*study.notes(), *provenance(labelled, everything.features)]
    return Ablation(title, rows, notes), predicted[study.measured]


def row_of(features: str, metrics: Mapping[str, Metric]) -> Row:
    return Row(features, "Ctxt" in features, {name: metric.figure for name, metric in metrics.items()})
