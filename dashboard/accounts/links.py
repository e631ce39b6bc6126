"""One-time links. Neither is stored: each stops being valid by what it brings about."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.utils.crypto import salted_hmac


def setup_path() -> str:
    """The link that creates the first account, or "" once anyone has a password."""
    if User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists():
        return ""
    return f"/setup/{salted_hmac('deixis.setup', '', algorithm='sha256').hexdigest()[:32]}/"


def password_path(user: User) -> str:
    """The link with which someone chooses their password. It lasts three days, or until they sign in."""
    return f"/password/{user.pk}/{default_token_generator.make_token(user)}/"
