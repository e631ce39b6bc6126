"""The pages that need no account."""

from axes.utils import reset as forget_failures
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import LoginView, LogoutView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from dashboard.accounts import users
from dashboard.accounts.forms import LoginForm, NewAccountForm, NewPasswordForm, sign_in
from dashboard.accounts.links import setup_path


@login_not_required
@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    form = NewAccountForm(request.POST or None)
    with transaction.atomic():
        if not constant_time_compare(request.path_info, setup_path()):
            return spent(request)
        if form.is_valid():
            sign_in(request, form.save(is_superuser=True))
            return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
@never_cache
def choose_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if not user or not default_token_generator.check_token(user, token):
        return spent(request)
    form = NewPasswordForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form, "account": user})
    users.reset_password(user, form.cleaned_data["password"])
    forget_failures(username=user.username)
    sign_in(request, user)
    messages.success(request, "Your password is set.")
    return redirect("home")


def spent(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent.html", status=404)


login = LoginView.as_view(
    template_name="accounts/login.html",
    authentication_form=LoginForm,
    extra_context={"no_account": lambda: bool(setup_path())},
)

urlpatterns = [
    path("login/", login, name="login"),
    path("logout/", login_not_required(LogoutView.as_view(next_page="login")), name="logout"),
    path("setup/<slug:token>/", setup, name="setup"),
    path("password/<int:user_id>/<slug:token>/", choose_password, name="choose-password"),
]
