"""Reading labels back, every revision of them, as far as blindness allows."""

from django.contrib.auth.models import User
from django.db.models import Prefetch, QuerySet

from annotation.access import Actor, Right, rights
from annotation.gold import current_labels
from annotation.models import Corpus, Label, Mention


def revisions(actor: Actor, corpus: Corpus) -> QuerySet[Label]:
    labels = Label.objects.filter(annotator__corpus=corpus).select_related("annotator").order_by("pk")
    return labels if Right.SEE_LABELS in rights(actor, corpus) else labels.filter(annotator__user=actor)


def with_standing_labels(mentions: QuerySet[Mention]) -> QuerySet[Mention]:
    """`labels.all()` of each is then everyone's current label and decision. Not for those who label blind."""
    labels = Label.objects.filter(current=True).select_related("annotator")
    ordered = Prefetch("labels", labels.order_by("adjudication", "annotator__name"))
    return mentions.select_related("utterance").prefetch_related(ordered)


def own_labels(actor: User, corpus: Corpus, only: str = "") -> QuerySet[Label]:
    """Newest first. `only` is a sense, "unsure" or "noted"."""
    labels = current_labels(corpus).filter(annotator__user=actor).order_by("-pk")
    if only == "unsure":
        return labels.filter(unsure=True)
    if only == "noted":
        return labels.exclude(note="")
    return labels.filter(sense=only) if only else labels
