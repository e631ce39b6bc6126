"""Dealing mentions to people. Each call holds the corpus's lock, so no place is dealt twice."""

import random
from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import checks, gold, places
from annotation.access import Right, require
from annotation.annotators import annotator_for
from annotation.models import Annotator, Assignment, Batch, Bookmark, Corpus, Label, Mention, Plan
from annotation.plans import plan_of
from annotation.predictions import least_certain_first


def deal(actor: User, corpus: Corpus, count: int, skip: Collection[int] = ()) -> list[int]:
    """The ids of up to `count` mentions to label, starting with those that the person already holds.

    Asking again renews the hold. What is in `skip` goes to others, and not to this person until `revisit`.
    """
    require(actor, corpus, Right.LABEL)
    with transaction.atomic():
        gold.lock(corpus.pk)
        annotator = annotator_for(actor, corpus)
        holding = annotator.assignments.filter(expires_at__isnull=False)
        if skip and holding.filter(mention__in=skip).update(skipped=True, expires_at=None):
            places.reopen(corpus.pk, min(skip))
        places.release(corpus.pk, Q(expires_at__lte=timezone.now()))
        held = list(holding.order_by("pk").values_list("mention", flat=True))
        if held:
            holding.update(expires_at=places.lease_end())
        if len(held) < count:
            held += _deal_more(annotator, plan_of(corpus), count - len(held))
    return held[:count]


def leave(actor: User, corpus: Corpus, keep: Collection[int] = ()) -> None:
    """Give back what the person holds. `keep` is for mentions whose labels are still on their way."""
    _release(actor, corpus, Q(expires_at__isnull=False) & ~Q(mention__in=keep))


def revisit(actor: User, corpus: Corpus) -> None:
    """Put what the person skipped back in their queue."""
    _release(actor, corpus, Q(skipped=True))


def _release(actor: User, corpus: Corpus, which: Q) -> None:
    require(actor, corpus, Right.LABEL)
    with transaction.atomic():
        gold.lock(corpus.pk)
        places.release(corpus.pk, which & Q(annotator__user=actor))


def _deal_more(annotator: Annotator, plan: Plan, count: int) -> list[int]:
    hidden = checks.draw(annotator, plan, count)
    candidates = places.open_to(annotator, plan)
    if hidden:
        candidates = candidates.exclude(pk__in=hidden)
    if plan.order == Plan.Order.UNCERTAIN:
        ordered = least_certain_first(plan.corpus, candidates.order_by("pk"))
        dealt = list(ordered.values_list("pk", flat=True)[: count - len(hidden)])
    else:
        dealt = _in_reading_order(annotator, plan, candidates, count - len(hidden))
    if hidden and not dealt and not candidates.exists():
        return []  # checks alone are no work
    for mention in hidden:
        dealt.insert(random.randint(0, len(dealt)), mention)
    expires_at = places.lease_end()
    Assignment.objects.bulk_create(
        Assignment(annotator=annotator, mention_id=mention, expires_at=expires_at, is_check=mention in hidden)
        for mention in dealt
    )
    return dealt


def _in_reading_order(
    annotator: Annotator, plan: Plan, candidates: QuerySet[Mention], count: int
) -> list[int]:
    imports = Batch.objects.filter(corpus=plan.corpus, visible=True).count()
    bookmark = Bookmark.objects.filter(annotator=annotator, imports=imports).first()
    bookmark = bookmark or Bookmark(annotator=annotator, imports=imports)

    def after(place: int, rows: QuerySet, key: str, limit: int) -> tuple[list[int], int]:
        ids = list(rows.filter(**{f"{key}__gt": place}).order_by(key).values_list(key, flat=True)[:limit])
        return ids, Bookmark.END if len(ids) < limit else max(ids, default=place)

    dealt: list[int] = []
    if plan.imported == Plan.Imported.COMPARE and bookmark.imported != Bookmark.END:
        # Led by the labels, since a corpus of any size may have few imported ones or none.
        still_open = candidates.filter(pk=OuterRef("mention"))
        compared = Label.objects.filter(Exists(still_open), current=True, batch__isnull=False).distinct()
        dealt, bookmark.imported = after(bookmark.imported, compared, "mention_id", count)
        candidates = candidates.exclude(pk__in=dealt)
    if len(dealt) < count:
        rest, bookmark.reading = after(bookmark.reading, candidates, "pk", count - len(dealt))
        dealt += rest
    bookmark.save()
    return dealt
