"""Who may do what in a corpus. An administrator owns every corpus."""

from enum import Flag, auto

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.models import Corpus, Membership
from annotation.prepared import prepared
from modeling.errors import InputError

Actor = User | None  # None is the command line: whoever runs it has the data folder anyway


class Right(Flag):
    VIEW = auto()  # read conversations
    LABEL = auto()
    SEE_LABELS = auto()  # other people's labels and all that derives from them: gold, agreement, runs
    ADJUDICATE = auto()
    MANAGE = auto()  # import, train, invite, delete


RIGHTS: dict[str, Right] = {
    Membership.Role.OWNER: ~Right(0),
    Membership.Role.ADJUDICATOR: Right.VIEW | Right.LABEL | Right.SEE_LABELS | Right.ADJUDICATE,
    Membership.Role.ANNOTATOR: Right.VIEW | Right.LABEL,
    Membership.Role.VIEWER: Right.VIEW | Right.SEE_LABELS,
}


def rights(actor: Actor, corpus: Corpus) -> Right:
    if actor is None or actor.is_superuser:
        return RIGHTS[Membership.Role.OWNER]
    return next((RIGHTS[role] for (role,) in _role(corpus.pk, actor.pk)), Right(0))


@prepared
def _role(corpus: int, user: int) -> QuerySet:
    return Membership.objects.filter(corpus=corpus, user=user).values_list("role")


def require(actor: Actor, corpus: Corpus, right: Right) -> None:
    if right not in rights(actor, corpus):
        raise PermissionDenied(f"Your role in “{corpus.name}” does not allow this. Ask its owner.")


def corpora_for(actor: Actor, right: Right = Right.VIEW) -> QuerySet[Corpus]:
    if actor is None or actor.is_superuser:
        return Corpus.objects.all()
    roles = [role for role, held in RIGHTS.items() if right in held]
    return Corpus.objects.filter(memberships__user=actor, memberships__role__in=roles)


def get_corpus(actor: Actor, pk: int, right: Right = Right.VIEW) -> Corpus:
    """An outsider is not told that the corpus exists."""
    corpus = get_object_or_404(corpora_for(actor), pk=pk)
    require(actor, corpus, right)
    return corpus


def corpus_named(name: str) -> Corpus:
    """The corpus that a command names."""
    corpora = corpora_for(None)
    if corpus := corpora.filter(name=name.strip()).first():
        return corpus
    names = ", ".join(corpora.order_by("name").values_list("name", flat=True))
    hint = f"The corpora are: {names}." if names else "Import one with `deixis import`."
    raise InputError(f"There is no corpus named {name!r}. {hint}")
