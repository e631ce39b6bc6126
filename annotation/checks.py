"""Hidden checks: mentions with a known answer, mixed into each person's queue."""

from django.db.models import OuterRef, Q, QuerySet, Subquery

from annotation.models import Annotator, Label, Mention, Plan
from annotation.places import new_to


def answers(plan: Plan) -> QuerySet[Label]:
    """The labels taken as right: adjudications, and those of the plan's reference annotator."""
    trusted = Q(adjudication=True) | Q(annotator=plan.reference_id)
    return Label.objects.filter(trusted, annotator__corpus=plan.corpus, current=True)


def answer(plan: Plan, mention: OuterRef) -> Subquery:
    return Subquery(
        answers(plan).filter(mention=mention).order_by("-adjudication", "-pk").values("sense")[:1]
    )


def draw(annotator: Annotator, plan: Plan, count: int) -> list[int]:
    """The checks among the next `count` mentions dealt to this person."""
    if not plan.checks:
        return []
    dealt = annotator.assignments.count()
    due = (dealt + count) * plan.checks // 100 - dealt * plan.checks // 100
    known = Mention.objects.filter(pk__in=answers(plan).values("mention"))
    if not plan.markers:
        known = known.filter(marker=False)
    return list(new_to(annotator, known).order_by("?").values_list("pk", flat=True)[:due])
