"""Dealing mentions to people. Each call holds the corpus's lock, so no place is dealt twice."""

import random
from collections.abc import Collection
from datetime import datetime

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
from annotation.prepared import prepared


def deal(actor: User, corpus: Corpus, count: int, skip: Collection[int] = ()) -> list[int]:
    """The ids of up to `count` mentions to label, starting with those that the person already holds.

    Asking again renews the hold. What is in `skip` goes to others, and not to this person until `revisit`.
    """
    require(actor, corpus, Right.LABEL)
    with transaction.atomic():
        gold.lock(corpus.pk)
        annotator = annotator_for(actor, corpus)
        if skip and _holding(annotator.pk).filter(mention__in=skip).update(skipped=True, expires_at=None):
            places.reopen(corpus.pk, min(skip))
        if _any_expired(corpus.pk, now := timezone.now()):
            places.release(corpus.pk, Q(expires_at__lte=now))
        if held := [mention for (mention,) in _held_by(annotator.pk)]:
            _holding(annotator.pk).update(expires_at=places.lease_end())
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


def _holding(annotator: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(annotator=annotator, expires_at__isnull=False)


@prepared
def _held_by(annotator: int) -> QuerySet:
    return _holding(annotator).order_by("pk").values_list("mention")


@prepared
def _any_expired(corpus: int, now: datetime) -> QuerySet:
    return Assignment.objects.filter(annotator__corpus=corpus, expires_at__lte=now).values_list("pk")[:1]


def _deal_more(annotator: Annotator, plan: Plan, count: int) -> list[int]:
    hidden = checks.draw(annotator, plan, count)

    def candidates() -> QuerySet[Mention]:
        return places.open_to(annotator, plan, timezone.now()).exclude(pk__in=hidden)

    if plan.order == Plan.Order.UNCERTAIN:
        ordered = least_certain_first(plan.corpus, candidates().order_by("pk"))
        dealt = list(ordered.values_list("pk", flat=True)[: count - len(hidden)])
    else:
        dealt = _in_reading_order(annotator, plan, hidden, count - len(hidden))
    if hidden and not dealt and not candidates().exists():
        return []  # checks alone are no work
    for mention in hidden:
        dealt.insert(random.randint(0, len(dealt)), mention)
    expires_at = places.lease_end()
    Assignment.objects.bulk_create(
        Assignment(annotator=annotator, mention_id=mention, expires_at=expires_at, is_check=mention in hidden)
        for mention in dealt
    )
    return dealt


def _in_reading_order(annotator: Annotator, plan: Plan, hidden: list[int], count: int) -> list[int]:
    imports = len(_imports(plan.corpus_id))
    (bookmark,) = _bookmark(annotator.pk, imports) or [Bookmark(annotator=annotator, imports=imports)]
    dealt: list[int] = []

    def after(place: int, imported: bool) -> int:
        """Deals what is open beyond the place, and returns the new place."""
        limit, others = count - len(dealt), [0, *hidden, *dealt]  # an empty list cannot be prepared
        shape = {"annotator": annotator, "plan": plan, "imported": imported, "limit": limit}
        ids = [mention for (mention,) in _open_after(place, others, timezone.now(), **shape)]
        dealt.extend(ids)
        return Bookmark.END if len(ids) < limit else max(ids, default=place)

    if plan.imported == Plan.Imported.COMPARE and bookmark.imported != Bookmark.END:
        bookmark.imported = after(bookmark.imported, imported=True)
    if len(dealt) < count:
        bookmark.reading = after(bookmark.reading, imported=False)
    bookmark.save()
    return dealt


@prepared
def _imports(corpus: int) -> QuerySet:
    return Batch.objects.filter(corpus=corpus, visible=True).values_list("pk")


@prepared
def _bookmark(annotator: int, imports: int) -> QuerySet[Bookmark]:
    return Bookmark.objects.filter(annotator=annotator, imports=imports)


@prepared
def _open_after(
    place: int,
    others: list[int],
    now: datetime,
    *,
    annotator: Annotator,
    plan: Plan,
    imported: bool,
    limit: int,
) -> QuerySet:
    mentions = places.open_to(annotator, plan, now).exclude(pk__in=others)
    if not imported:
        return mentions.filter(pk__gt=place).order_by("pk").values_list("pk")[:limit]
    # Led by the labels, since a corpus of any size may have few imported ones or none.
    still_open = Exists(mentions.filter(pk=OuterRef("mention")))
    labels = Label.objects.filter(still_open, current=True, batch__isnull=False, mention_id__gt=place)
    return labels.distinct().order_by("mention_id").values_list("mention_id")[:limit]
