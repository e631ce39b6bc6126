"""The labelling plan: which mentions are labelled, and by how many people each."""

from hashlib import sha256
from typing import Any

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Case, Count, Expression, F, Max, QuerySet, Value, When
from django.db.models.lookups import LessThan

from annotation import gold
from annotation.access import Actor, Right, require
from annotation.models import Assignment, Bookmark, Corpus, Mention, Plan
from annotation.models.plan import LOTS
from annotation.prepared import prepared
from modeling.errors import InputError

FILTERS = ("words", "split", "role", "act", "markers")
DRAW = (*FILTERS, "sample", "share")
SETTINGS = (*DRAW, "people", "imported", "order", "suggestions", "checks", "reference")


def plan_of(corpus: Corpus) -> Plan:
    (plan,) = _saved(corpus.pk) or [Plan()]
    plan.corpus = corpus
    return plan


@prepared
def _saved(corpus: int) -> QuerySet[Plan]:
    return Plan.objects.filter(pk=corpus)


def change_plan(actor: Actor, corpus: Corpus, **changes: Any) -> Plan:
    """Set any of SETTINGS, or the guidelines. Labels already given stay, and count towards the new plan."""
    require(actor, corpus, Right.MANAGE)
    plan = plan_of(corpus)
    changed = {name for name, value in changes.items() if getattr(plan, name) != value}
    for name in changed:
        setattr(plan, name, changes[name])
    try:
        plan.clean_fields(exclude=["sampled_until"])
    except ValidationError as error:
        raise InputError(
            " ".join(f"{field}: {texts[0]}" for field, texts in error.message_dict.items())
        ) from None
    if plan.reference and plan.reference.corpus_id != corpus.pk:
        raise InputError("The known answers must be those of an annotator of this corpus.")
    if changed & set(DRAW):
        _draw(plan)
    with transaction.atomic():
        gold.lock(corpus.pk)
        plan.save()
        if changed & set(SETTINGS):
            Assignment.objects.filter(annotator__corpus=corpus, expires_at__isnull=False).delete()
            Bookmark.objects.filter(annotator__corpus=corpus).delete()
    return plan


def planned(plan: Plan) -> QuerySet[Mention]:
    mentions = _filtered(plan)
    if plan.sampled_until is not None:
        mentions = mentions.alias(lot=_lot()).filter(lot__lt=plan.sampled_below, pk__lte=plan.sampled_until)
    return mentions


def people_wanted(plan: Plan, mention: str = "id") -> Expression:
    """For a query on mentions, or on what has this key to them."""
    if plan.share == 100:
        return Value(plan.people)
    return Case(When(LessThan(_lot(mention), plan.shared_below), then=plan.people), default=1)


def sizes(plan: Plan) -> dict[int, int]:
    """How many planned mentions want each number of people."""
    rows = planned(plan).annotate(wanted=people_wanted(plan)).values_list("wanted").annotate(n=Count("*"))
    if plan.split:
        return dict(rows)
    # Only a new split or an import changes what this query answers, and counting reads every mention.
    contents = Corpus._base_manager.values_list("created_at", "mention_count").get(pk=plan.corpus.pk)
    key = sha256(repr((rows.query.sql_with_params(), contents)).encode()).hexdigest()
    return cache.get_or_set(key, lambda: dict(rows), timeout=None) or {}


def _filtered(plan: Plan) -> QuerySet[Mention]:
    conditions = {
        "utterance__text__icontains": plan.words,
        "conversation__split": plan.split,
        "utterance__role__iexact": plan.role,
        "utterance__act__iexact": plan.act,
    }
    given = {lookup: value for lookup, value in conditions.items() if value}
    return Mention.objects.filter(corpus=plan.corpus, **given, **({} if plan.markers else {"marker": False}))


def _lot(mention: str = "id") -> Expression:
    """A mention's place in a fixed shuffle, so that a larger sample contains the smaller one.

    Cubing permutes the numbers below LOTS, so no two mentions draw the same lot.
    """
    x = (F(mention) * 1_103_515_245 + 12_345) % LOTS
    return x * x % LOTS * x % LOTS


def _draw(plan: Plan) -> None:
    mentions = _filtered(plan)
    lots = list(mentions.annotate(lot=_lot()).order_by("lot").values_list("lot", flat=True))
    if not lots and any(getattr(plan, name) for name in FILTERS):
        raise InputError("No mention matches that filter.")
    size = min(plan.sample or len(lots), len(lots))
    lots.append(LOTS)
    plan.sampled_below = lots[size]
    plan.shared_below = lots[round(size * plan.share / 100)] if plan.share else 0
    plan.sampled_until = mentions.aggregate(last=Max("pk"))["last"] if plan.sample else None
