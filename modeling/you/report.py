"""The experiments of Gupta, Purver and Jurafsky (2007), on any corpus with gold labels."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from modeling.dialogue import SENSES, Conversation
from modeling.progress import Progress, silent, stage
from modeling.you.ablation import ablate
from modeling.you.acts import is_question
from modeling.you.prosodic_tables import contrasts, prosodic_ablation
from modeling.you.report_tables import Mistake, Report
from modeling.you.settings import SvmSettings
from modeling.you.study import Study
from modeling.you.transfer import transfer

# The paper's rows in its order, and then its best row without the oracle, which is what `svm` trains.
TABLE_3 = (
    "Ctxt",
    "Sent",
    "Sent + Ctxt + POS",
    "Sent + Ctxt + POS + QM",
    "Sent + Ctxt + POS + Q_DA",
    "DA",
    "Sent + Ctxt + POS + QM + DA",
    "Sent + POS + QM + DA",
)


def report(
    conversations: Sequence[Conversation],
    others: Mapping[str, Sequence[Conversation]] | None = None,
    progress: Progress = silent,
) -> Report:
    """`others` are corpora, by name, to train on and test on for section 8."""
    study = Study(conversations, SvmSettings())
    ablation, predicted = ablate("Table 3. Generic or referential", study, TABLE_3, stage(progress, 0, 0.7))
    prosodic = prosodic_ablation(study, stage(progress, 0.7, 0.85))
    progress(0.85, "Training on one corpus and testing on the other")
    transfers = []
    for name, other in (others or {}).items():
        transfers.append(transfer(f"Section 8. Trained here, tested on {name}", conversations, other))
        transfers.append(transfer(f"Section 8. Trained on {name}, tested here", other, conversations))
    return Report(
        _counts(study),
        ablation,
        prosodic,
        contrasts(study),
        _mistakes(study, predicted),
        TABLE_3[-1],
        transfers,
    )


def _counts(study: Study) -> dict[str, dict[str, int]]:
    parts = {trial.name: trial.test for trial in study.trials}
    if not study.cross_validated:
        unused = np.setdiff1d(study.rows, [*study.final, *parts["Test"]])
        parts = {"Train": study.final, **({"Dev": unused} if len(unused) else {}), **parts}
    counted = {
        name: Counter(study.examples[row].mention.gold for row in rows) for name, rows in parts.items()
    }
    return {name: {sense: counts[sense] for sense in SENSES} for name, counts in counted.items()}


def _mistakes(study: Study, predicted: np.ndarray) -> list[Mistake]:
    classes = study.task.classes
    return [
        Mistake(
            example.mention.id,
            classes[study.gold[row]],
            classes[label],
            is_question(example.conversation, example.turn),
        )
        for row, label in zip(study.measured, predicted, strict=True)
        if label != study.gold[row]
        for example in [study.examples[row]]
    ]
