"""A planned mention has one place for each person wanted. A label fills one, as does a live assignment."""

from datetime import datetime, timedelta

from django.db.models import Count, Exists, F, Func, IntegerField, Min, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Least
from django.db.models.lookups import LessThan
from django.utils import timezone

from annotation.gold import current_labels, decisions
from annotation.models import Annotator, Assignment, Bookmark, Label, Mention, Plan
from annotation.plans import people_wanted, planned, sizes

LEASE = timedelta(minutes=10)


def lease_end() -> datetime:
    return timezone.now() + LEASE


def labels_here() -> QuerySet[Label]:
    """For a subquery on mentions: the current labels of each, adjudications too."""
    return Label.objects.filter(mention=OuterRef("pk"), current=True)


def filled(plan: Plan) -> Subquery:
    """For a query on mentions: how many of the places labels fill."""
    if plan.imported == Plan.Imported.COUNT:
        return _count(labels_here().filter(adjudication=False))
    return _count(
        _unimported(Label._base_manager.filter(mention=OuterRef("pk"), current=True, adjudication=False))
    )


def given(plan: Plan) -> QuerySet:
    """Each `mention` where labels fill places, planned or not, with how many are `given` and `wanted`."""
    labels = current_labels(plan.corpus)
    labels = labels if plan.imported == Plan.Imported.COUNT else _unimported(labels)
    return labels.values("mention").annotate(given=Count("*"), wanted=people_wanted(plan, "mention_id"))


def new_to(annotator: Annotator, mentions: QuerySet[Mention]) -> QuerySet[Mention]:
    """Those never dealt to this person, nor labelled by them, nor adjudicated with others' labels in view."""
    return mentions.filter(_new(annotator))


def open_to(annotator: Annotator, plan: Plan, now: datetime) -> QuerySet[Mention]:
    return planned(plan).filter(_new(annotator), _has_room(plan, now))


def count_open_to(annotator: Annotator, plan: Plan) -> int:
    """As `open_to(…).count()`, but it looks only at the mentions that somebody has labelled or been dealt."""
    now, mine = timezone.now(), {"annotator": annotator}
    held = planned(plan).filter(pk__in=_held(now).filter(annotator__corpus=plan.corpus).values("mention"))
    closed = (
        given(plan)
        .filter(given__gte=F("wanted"))
        .values("mention")
        .union(
            held.exclude(_has_room(plan, now)).values("pk"),
            Assignment.objects.filter(**mine).values("mention"),
            current_labels(plan.corpus).filter(**mine).values("mention"),
            decisions(plan.corpus).filter(**mine).values("mention"),
            all=True,
        )
    )
    return sum(sizes(plan).values()) - planned(plan).filter(pk__in=closed).count()


def release(corpus_id: int, which: Q) -> None:
    """End the corpus's assignments that match, so that their mentions are dealt again."""
    assignments = Assignment.objects.filter(which, annotator__corpus=corpus_id)
    if first := assignments.aggregate(first=Min("mention"))["first"]:
        assignments.delete()
        reopen(corpus_id, first)


def reopen(corpus_id: int, mention_id: int) -> None:
    """A place has come free at this mention, so everyone's bookmark goes back before it."""
    back = {name: Least(name, mention_id - 1) for name in ("imported", "reading")}
    Bookmark.objects.filter(annotator__corpus=corpus_id).update(**back)


def _unimported(labels: QuerySet[Label]) -> QuerySet[Label]:
    # Not `batch=None`, which the index of batches would lead: on PostgreSQL even once for each mention,
    # since just after an import it takes such labels to be rare.
    return labels.alias(source=Coalesce("batch", 0, output_field=IntegerField())).filter(source=0)


def _new(annotator: Annotator) -> Q:
    mine = {"mention": OuterRef("pk"), "annotator": annotator}
    labelled = Label._base_manager.filter(**mine, current=True)
    return Q(~Exists(labelled), ~Exists(Assignment.objects.filter(**mine)))


def _has_room(plan: Plan, now: datetime) -> Q:
    return Q(LessThan(filled(plan) + _count(_held(now).filter(mention=OuterRef("pk"))), people_wanted(plan)))


def _held(now: datetime) -> QuerySet[Assignment]:
    return Assignment.objects.filter(expires_at__gt=now, is_check=False)


def _count(rows: QuerySet) -> Subquery:
    return Subquery(rows.values(count=Func(F("pk"), function="COUNT")), output_field=IntegerField())
