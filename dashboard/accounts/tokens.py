import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from dashboard.models import Token


def issue(user: User, name: str) -> tuple[Token, str]:
    """The token's row, and its secret, which is shown this once."""
    secret = f"deixis_{secrets.token_urlsafe(32)}"
    return Token.objects.create(user=user, name=name, digest=_digest(secret)), secret


def owner_of(secret: str) -> User | None:
    token = Token.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    if not token:
        return None
    now = timezone.now()
    if not token.used_at or now - token.used_at > timedelta(minutes=10):  # so that reading seldom writes
        Token.objects.filter(pk=token.pk).update(used_at=now)
    return token.user


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()  # 256 random bits need no slow hash
