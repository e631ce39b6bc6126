"""Invitation links. Each works once, for a week, and only while whoever made it could still make it."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.access import Actor, Right, require, rights
from annotation.models import Corpus, Invitation
from annotation.team import check_role
from modeling.errors import InputError

LIFETIME = timedelta(days=7)
SPENT = "This invitation has been used, withdrawn or has expired. Ask for a new one."


def invite(actor: Actor, corpus: Corpus, role: str, note: str = "") -> tuple[Invitation, str]:
    """The invitation and its secret, which cannot be read again."""
    require(actor, corpus, Right.MANAGE)
    check_role(role)
    secret = secrets.token_urlsafe(24)
    invitation = corpus.invitations.create(
        role=role, note=note, digest=_digest(secret), invited_by=actor, expires_at=timezone.now() + LIFETIME
    )
    return invitation, secret


def pending(actor: Actor, corpus: Corpus) -> QuerySet[Invitation]:
    require(actor, corpus, Right.MANAGE)
    return corpus.invitations.filter(expires_at__gt=timezone.now()).order_by("pk")


def find(secret: str) -> Invitation | None:
    live = Invitation.objects.filter(expires_at__gt=timezone.now(), corpus__visible=True)
    invitation = live.filter(digest=_digest(secret)).first()
    if not invitation or (invitation.invited_by and not invitation.invited_by.is_active):
        return None
    return invitation if Right.MANAGE in rights(invitation.invited_by, invitation.corpus) else None


def accept(user: User, secret: str) -> Invitation:
    with transaction.atomic():
        invitation = find(secret)
        if invitation and rights(user, invitation.corpus):
            # An owner who tries their own link must neither lose their role nor use the link up.
            raise InputError(
                f"You are in “{invitation.corpus.name}” already. The link still works for another."
            )
        if not invitation or not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            raise InputError(SPENT)
        invitation.corpus.memberships.create(user=user, role=invitation.role)
    return invitation


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
