"""Who has which role in a corpus. A person's labels stay when they leave."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from annotation import gold, places
from annotation.access import Actor, Right, require
from annotation.models import Corpus, Membership
from modeling.errors import InputError


def members(actor: Actor, corpus: Corpus) -> QuerySet[Membership]:
    require(actor, corpus, Right.MANAGE)
    return corpus.memberships.select_related("user").order_by("user__username")


def check_role(role: str) -> None:
    if role not in Membership.Role.values:
        raise InputError(f"There is no role {role!r}. The roles are: {', '.join(Membership.Role.values)}.")


def set_role(actor: Actor, corpus: Corpus, username: str, role: str | None) -> None:
    """Give an account a role, or with None take it off the team."""
    require(actor, corpus, Right.MANAGE)
    if role is not None:
        check_role(role)
    user = User.objects.filter(username__iexact=username.replace("\0", "").strip()).first()
    if not user:
        raise InputError(f"There is no account named {username!r}. Send them an invitation link.")
    with transaction.atomic():
        gold.lock(corpus.pk)
        if role != Membership.Role.OWNER:
            owners = corpus.memberships.filter(role=Membership.Role.OWNER).values_list("user", flat=True)
            if list(owners) == [user.pk]:
                raise InputError(f"{user} is the only owner. Make someone else an owner first.")
        if role:
            corpus.memberships.update_or_create(user=user, defaults={"role": role})
        else:
            corpus.memberships.filter(user=user).delete()
        if role in (None, Membership.Role.VIEWER):
            places.release(corpus.pk, Q(annotator__user=user, expires_at__isnull=False))
