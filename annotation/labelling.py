"""Saving the labels that people give."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation import gold, places
from annotation.access import Right, require
from annotation.annotators import annotator_for
from annotation.models import Annotator, Corpus, Label, Mention
from annotation.prepared import prepared
from modeling.dialogue import SENSES
from modeling.errors import InputError

LONGEST_NOTE = 2000


@dataclass(frozen=True)
class Judgement:
    mention: int
    label: str | None  # None withdraws the person's earlier one
    unsure: bool = False
    note: str = ""
    adjudication: bool = False
    assisted: bool = False
    key: UUID | None = None
    time: datetime | None = None  # when it was given, which may be long before it arrives


def save_labels(actor: User, corpus: Corpus, judgements: Sequence[Judgement]) -> int:
    """Store them in order, all or none, and say how many were new. One whose key is stored already is not."""
    deciding = any(judgement.adjudication for judgement in judgements)
    require(actor, corpus, Right.ADJUDICATE if deciding else Right.LABEL)
    _check(corpus, judgements)
    with transaction.atomic():
        gold.lock(corpus.pk)
        annotator = annotator_for(actor, corpus)
        labels = _new_labels(annotator, judgements)
        if labels:
            Label.objects.bulk_create(labels)
            gold.refresh(label.mention_id for label in labels)
            _settle_assignments(annotator, labels)
    return len(labels)


def _check(corpus: Corpus, judgements: Sequence[Judgement]) -> None:
    ids = {judgement.mention for judgement in judgements}
    if strangers := ids - {pk for (pk,) in _known(corpus.pk, list(ids))}:
        raise InputError(f"“{corpus.name}” has no mention {min(strangers)}.")
    for judgement in judgements:
        if judgement.label not in (None, *SENSES):
            raise InputError(f"{judgement.label!r} is not a label. The labels are: {', '.join(SENSES)}.")
        if len(judgement.note) > LONGEST_NOTE:
            raise InputError(f"A note may be {LONGEST_NOTE:,} characters long at most.")


@prepared
def _known(corpus: int, mentions: list[int]) -> QuerySet:
    return Mention.objects.filter(corpus=corpus, pk__in=mentions).values_list("pk")


@prepared
def _earlier(keys: list[UUID], mentions: list[int]) -> QuerySet:
    labels = Label._base_manager.filter(Q(key__in=keys) | Q(mention__in=mentions, assisted=True))
    return labels.values_list("key", "annotator", "mention", "sense", "assisted")


def _new_labels(annotator: Annotator, judgements: Sequence[Judgement]) -> list[Label]:
    keys = [judgement.key for judgement in judgements if judgement.key]
    mentions = [judgement.mention for judgement in judgements]
    stored, swayed = {}, set()
    for key, by, mention, sense, assisted in _earlier(keys, mentions):
        stored[key] = (by, mention, sense)
        if assisted and by == annotator.pk:
            swayed.add(mention)  # a suggestion once seen cannot be unseen
    now, labels = timezone.now(), []
    for judgement in judgements:
        content = (annotator.pk, judgement.mention, judgement.label or "")
        if judgement.key and judgement.key in stored:
            if stored[judgement.key] != content:
                raise InputError(f"The key {judgement.key} belongs to another label. Give each its own.")
            continue
        stored[judgement.key] = content
        if judgement.assisted:
            swayed.add(judgement.mention)
        labels.append(
            Label(
                annotator=annotator,
                mention_id=judgement.mention,
                sense=judgement.label or "",
                unsure=judgement.unsure,
                note=judgement.note,
                adjudication=judgement.adjudication,
                assisted=judgement.mention in swayed and not judgement.adjudication,
                key=judgement.key,
                created_at=min(judgement.time or now, now),
            )
        )
    return labels


def _settle_assignments(annotator: Annotator, labels: list[Label]) -> None:
    """A label takes over its assignment's place. Withdrawing it hands the mention back to the same person."""
    last = {label.mention_id: label.sense for label in labels if not label.adjudication}
    if answered := [mention for mention, sense in last.items() if sense]:
        annotator.assignments.filter(mention__in=answered).update(expires_at=None, skipped=False)
    if withdrawn := [mention for mention, sense in last.items() if not sense]:
        annotator.assignments.filter(mention__in=withdrawn, skipped=False).update(
            expires_at=places.lease_end()
        )
        places.reopen(annotator.corpus_id, min(withdrawn))
