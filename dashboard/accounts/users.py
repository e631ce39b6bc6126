"""What an administrator does to accounts. None is ever deleted, since its labels name it."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from annotation.access import Actor
from dashboard.accounts.links import password_path
from modeling.errors import InputError


def require_administrator(actor: Actor) -> None:
    if actor is not None and not actor.is_superuser:
        raise PermissionDenied("Only an administrator can do this.")


def users_for(actor: Actor) -> QuerySet[User]:
    require_administrator(actor)
    return User.objects.order_by("username")


def add(actor: Actor, username: str, administrator: bool = False) -> User:
    """An account with no password: its holder chooses one through `password_link`."""
    user = User(username=User.normalize_username(username.strip()), is_superuser=administrator)
    if users_for(actor).filter(username__iexact=user.username).exists():
        raise InputError(f"There is already an account named {user.username!r}.")
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError(f"{username!r} cannot be a username. {' '.join(error.messages)}") from error
    user.save()
    return user


def ensure(username: str, administrator: bool) -> User:
    """The account that a command names, which is made if need be."""
    user = User.objects.filter(username__iexact=username.strip()).first() or add(None, username)
    if administrator:
        change(None, user, is_superuser=True, is_active=True)
    if not user.is_active:
        raise InputError(f"The account {user.username!r} is switched off. An administrator can restore it.")
    return user


def change(actor: Actor, user: User, **flags: bool) -> None:
    """Set `is_superuser` or `is_active`."""
    require_administrator(actor)
    if user == actor and not all(flags.values()):
        raise InputError("Another administrator must do this, so that one always remains.")
    for name, value in flags.items():
        setattr(user, name, value)
    user.save(update_fields=list(flags))


def password_link(actor: Actor, user: User) -> str:
    require_administrator(actor)
    if not user.is_active:
        raise InputError(f"The account {user.username!r} is switched off. Switch it on first.")
    return password_path(user)


@transaction.atomic
def reset_password(user: User, password: str) -> None:
    """Whoever had the old password keeps nothing: sessions end, and the tokens they could make go too."""
    if user.has_usable_password():
        user.tokens.all().delete()
    user.set_password(password)
    user.save(update_fields=["password"])
