"""A planned mention has one place for each person wanted. A label fills one, as does a live assignment."""

from datetime import datetime, timedelta

from django.db.models import Exists, F, Func, IntegerField, Min, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Least
from django.utils import timezone

from annotation.models import Annotator, Assignment, Bookmark, Label, Mention, Plan
from annotation.plans import people_wanted, planned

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
        Label._base_manager.filter(mention=OuterRef("pk"), current=True, adjudication=False, batch=None)
    )


def new_to(annotator: Annotator, mentions: QuerySet[Mention]) -> QuerySet[Mention]:
    """Those never dealt to this person, nor labelled by them, nor adjudicated with others' labels in view."""
    mine = {"mention": OuterRef("pk"), "annotator": annotator}
    labelled = Label._base_manager.filter(**mine, current=True)
    return mentions.filter(~Exists(labelled), ~Exists(Assignment.objects.filter(**mine)))


def open_to(annotator: Annotator, plan: Plan) -> QuerySet[Mention]:
    held = _count(
        Assignment.objects.filter(mention=OuterRef("pk"), expires_at__gt=timezone.now(), is_check=False)
    )
    mentions = new_to(annotator, planned(plan))
    return mentions.alias(taken=filled(plan) + held).filter(taken__lt=people_wanted(plan))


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


def _count(rows: QuerySet) -> Subquery:
    return Subquery(rows.values(count=Func(F("pk"), function="COUNT")), output_field=IntegerField())
