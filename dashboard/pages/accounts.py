"""One's own account, and the administrator's list of them all."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard.accounts import tokens, users
from dashboard.accounts.forms import PasswordChangeForm
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn, page_of
from modeling.errors import InputError

CHANGES = {
    "promote": {"is_superuser": True},
    "demote": {"is_superuser": False},
    "enable": {"is_active": True},
    "disable": {"is_active": False},
}


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)


class UserForm(forms.Form):
    username = forms.CharField(max_length=150)
    administrator = forms.BooleanField(required=False)


@never_cache
def account(request: SignedIn) -> HttpResponse:
    password_form = PasswordChangeForm(request, request.POST if "password" in request.POST else None)
    token_form, secret = TokenForm(request.POST if "name" in request.POST else None), ""
    if password_form.is_valid():
        password_form.save()
        update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed, and your other sessions have ended.")
        return redirect("account")
    if token_form.is_valid():
        _, secret = tokens.issue(request.user, token_form.cleaned_data["name"])
        token_form = TokenForm()
    context = {"password_form": password_form, "token_form": token_form, "secret": secret}
    return render(request, "accounts/account.html", context)


@require_POST
def revoke(request: SignedIn, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")


@never_cache
def user_list(request: SignedIn) -> HttpResponse:
    users.require_administrator(request.user)
    form = UserForm(request.POST or None)
    if form.is_valid():
        with errors_into(form):
            return _link_page(request, users.add(request.user, **form.cleaned_data))
    return _users_page(request, form=form)


@require_POST
@never_cache
def change_user(request: SignedIn, user_id: int) -> HttpResponse:
    user, action = get_object_or_404(users.users_for(request.user), pk=user_id), request.POST.get("action")
    if action == "reset":
        return _link_page(request, user)
    if action not in CHANGES:
        raise InputError("Choose what to do with the account.")
    users.change(request.user, user, **CHANGES[action])
    return redirect("users")


def _link_page(request: SignedIn, user: User) -> HttpResponse:
    link = request.build_absolute_uri(users.password_link(request.user, user))
    return _users_page(request, form=UserForm(), link=link, holder=user)


def _users_page(request: SignedIn, **context: Any) -> HttpResponse:
    page = page_of(request, users.users_for(request.user), 200)
    return render(request, "accounts/users.html", {"page": page, **context})


urlpatterns = [
    path("account/", account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", revoke, name="revoke-token"),
    path("users/", user_list, name="users"),
    path("users/<int:user_id>/", change_user, name="change-user"),
]
