"""The annotators of a corpus: accounts, and the sources of imported labels."""

from itertools import count

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Annotator, Corpus, Label
from annotation.prepared import prepared


def annotator_for(user: User, corpus: Corpus) -> Annotator:
    """Made on first use, so hold the corpus's lock. An account never takes over a source of the same name."""
    if found := _of_account(corpus.pk, user.pk):
        return found[0]
    taken = set(corpus.annotators.values_list("name", flat=True))
    names = (user.username if n == 1 else f"{user.username} ({n})" for n in count(1))
    name = next(name for name in names if name not in taken)
    return Annotator.objects.create(corpus=corpus, user=user, name=name)


@prepared
def _of_account(corpus: int, user: int) -> QuerySet[Annotator]:
    return Annotator.objects.filter(corpus=corpus, user=user)


def with_labels(corpus: Corpus) -> QuerySet[Annotator]:
    labels = Label.objects.filter(annotator=OuterRef("pk"), current=True, adjudication=False)
    return corpus.annotators.filter(Exists(labels)).order_by("name")
