"""Measuring a trained classifier on any corpus: section 8 of the paper."""

from collections.abc import Sequence

import numpy as np

from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.models import Outcome, Workspace
from modeling.you import held_out
from modeling.you.classifier import Classifier
from modeling.you.examples import examples_in
from modeling.you.provenance import provenance, unlearnt_tags
from modeling.you.scoring import Scorer
from modeling.you.study import NO_GOLD, gold_classes, with_gold
from modeling.you.tasks import TASKS


def evaluate(
    conversations: Sequence[Conversation], split: str, scorer: str | None, workspace: Workspace
) -> Outcome:
    if scorer:
        raise InputError("Scorers rank the replies of conversation models. A classifier has none.")
    classifier = Classifier.load(workspace.artifact)
    settings, task = classifier.settings, TASKS[classifier.settings.task]
    labelled = with_gold(conversations)
    chosen = [conversation for conversation in labelled if split in ("all", conversation.split)]
    protocol = "Measured on every gold mention." if split == "all" else f"Measured on the {split} split."
    if split == "test" and not chosen:
        chosen, protocol = labelled, "Measured on every gold mention, as no test split has labels."
    examples = examples_in(chosen)
    gold = gold_classes(examples, task)
    rows = np.flatnonzero(gold != NO_GOLD)
    if not len(rows):
        where = f"The {split} split" if split == "dev" else "The corpus"
        raise InputError(
            f"{where} has no gold label that this classifier's task uses ({', '.join(task.class_of)})."
        )

    # The saved model has learnt its own training conversations, so for those the held-out answers count.
    stored = {
        (m.conversation, m.position, m.start): m.probabilities for m in held_out.read(workspace.artifact)
    }
    digest = held_out.digests(chosen)
    answers = [stored.get((digest[id(e.conversation)], e.position, e.mention.start)) for e in examples]
    new = {
        id(e.conversation): e.conversation for e, answer in zip(examples, answers, strict=True) if not answer
    }
    fresh = iter(classifier.probabilities(examples_in(new.values()), workspace.cache, workspace.progress))
    predicted = [next(fresh) if id(example.conversation) in new else None for example in examples]
    probabilities = np.array([answer or other for answer, other in zip(answers, predicted, strict=True)])

    measured = [examples[row] for row in rows]
    metrics, details = Scorer(measured, gold[rows], task).summary(probabilities[rows])
    notes = [protocol, *provenance(measured, settings.features)]
    if known := sum(bool(answers[row]) for row in rows):
        notes.append(
            f"{known:,} of the mentions were in the run's own data; their held-out predictions count."
        )
    if "DA" in settings.features:
        notes += unlearnt_tags(new.values(), classifier.tagsets)
    details |= {"task": settings.task, "protocol": protocol, "oracle": settings.oracle, "folds": []}
    return Outcome(metrics, notes, details)
