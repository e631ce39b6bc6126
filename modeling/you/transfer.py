"""Section 8 of the paper: train on one corpus, test on another."""

from collections.abc import Sequence

import numpy as np

from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.you.ablation import row_of
from modeling.you.examples import examples_in
from modeling.you.features import all_blocks, describe
from modeling.you.fitting import fit_classifier
from modeling.you.held_out import digests
from modeling.you.provenance import provenance, unlearnt_tags
from modeling.you.report_tables import BASELINE, Ablation
from modeling.you.scoring import Scorer
from modeling.you.settings import SvmSettings
from modeling.you.study import NO_GOLD, Study, gold_classes, with_gold
from modeling.you.tasks import TASKS

# What the paper carried from Switchboard to AMI, and what `svm` trains.
CHOICES = ("Sent + Ctxt + QM", "Sent + POS + QM + DA")


def transfer(title: str, source: Sequence[Conversation], target: Sequence[Conversation]) -> Ablation:
    source, target, task = with_gold(source), with_gold(target), TASKS["two-way"]
    known, digest = set(digests(source).values()), digests(target)
    unseen = [conversation for conversation in target if digest[id(conversation)] not in known]
    shared = len(target) - len(unseen)
    notes = [f"{shared:,} conversations are in both corpora, and were not tested on."] if shared else []
    examples = examples_in(unseen)
    gold = gold_classes(examples, task)
    measured = np.flatnonzero(gold != NO_GOLD)
    if not len(measured):
        return Ablation(title, [], [*notes, "There is no generic or referential gold label to test on."])
    tested = [examples[row] for row in measured]
    scorer = Scorer(tested, gold[measured], task)
    rows = [row_of(BASELINE, scorer.majority())]
    for choice in CHOICES:
        settings = SvmSettings.parse({"features": choice})
        try:
            study = Study(source, settings)
        except InputError as error:
            return Ablation(title, [], [str(error)])
        features = describe(study.examples, all_blocks(settings), settings)
        classifier = fit_classifier(study, features, study.rows, study.rows)[0]
        rows.append(
            row_of(choice, scorer.metrics(classifier.probabilities(examples)[measured].argmax(axis=1)))
        )
    sizes = f"Trained on {len(study.labelled(study.rows)):,} gold mentions and tested on {len(measured):,}."
    notes += [*provenance(tested, ("POS", "DA", "Ctxt")), *unlearnt_tags(unseen, classifier.tagsets)]
    return Ablation(title, rows, [sizes, *notes])
