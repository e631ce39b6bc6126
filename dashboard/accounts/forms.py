from typing import Any

from django import forms
from django.contrib import auth
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.http import HttpRequest


def new_password_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="At least 8 characters, and not a common one.",
    )


class NewAccountForm(forms.Form):
    username = UsernameField(
        max_length=150,
        validators=[UnicodeUsernameValidator()],
        widget=forms.TextInput({"autofocus": True}),
        help_text="Your labels carry this name.",
    )
    password = new_password_field("Password")

    def clean_username(self) -> str:
        if User.objects.filter(username__iexact=self.cleaned_data["username"]).exists():
            raise forms.ValidationError("That name is taken.")
        return self.cleaned_data["username"]

    def save(self, **flags: Any) -> User:
        return User.objects.create_user(**self.cleaned_data, **flags)


class LoginForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match."
    }

    def clean_username(self) -> str:
        typed = self.cleaned_data["username"]
        return User.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed


class NewPasswordForm(forms.Form):
    password = new_password_field("New password")


class PasswordChangeForm(NewPasswordForm):
    current = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ["current", "password"]

    def __init__(self, request: HttpRequest, data: Any) -> None:
        super().__init__(data)
        self.request = request

    def clean_current(self) -> None:
        credentials = {"username": self.request.user.get_username(), "password": self.cleaned_data["current"]}
        if not auth.authenticate(self.request, **credentials):  # throttled, as signing in is
            raise forms.ValidationError("That is not your current password.")

    def save(self) -> None:
        self.request.user.set_password(self.cleaned_data["password"])
        self.request.user.save()


def sign_in(request: HttpRequest, user: User) -> None:
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
