"""The team's progress, its members, and invitations to it."""

from typing import cast

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation import history, invitations, progress, team
from annotation.access import RIGHTS, Right, get_corpus, rights
from dashboard.accounts.forms import NewAccountForm, sign_in
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn, page_of
from modeling.dialogue import SENSES
from modeling.errors import InputError

ROLES = {
    "annotator": "Labels, and never sees anyone else’s labels.",
    "adjudicator": "Labels, sees everyone’s labels and settles disagreements.",
    "viewer": "Reads everything, and changes no label.",
    "owner": "Does all that, and imports, plans, trains and invites.",
}


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="Who it is for", max_length=100, required=False, widget=forms.TextInput({"size": 14})
    )
    role = forms.ChoiceField(choices=[(role, role.capitalize()) for role in ROLES])


def overview(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    context = {
        "corpus": corpus,
        "manages": Right.MANAGE in rights(request.user, corpus),
        "coverage": progress.coverage(request.user, corpus),
        "people": progress.people(request.user, corpus),
        "senses": SENSES,
    }
    return render(request, "team/progress.html", context)


def person(request: SignedIn, pk: int, annotator_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    found = progress.people(request.user, corpus, annotator_id)
    if not found:
        raise Http404
    labels = history.revisions(request.user, corpus).filter(annotator=annotator_id).reverse()
    page = page_of(request, labels.select_related("mention__utterance"))
    return render(request, "team/person.html", {"corpus": corpus, "person": found[0], "page": page})


@never_cache
def member_list(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.MANAGE)
    form, link = InvitationForm(request.POST or None), ""
    if form.is_valid():
        _, secret = invitations.invite(request.user, corpus, **form.cleaned_data)
        form, link = InvitationForm(), invitation_link(request, secret)
    context = {
        "corpus": corpus,
        "manages": True,
        "members": team.members(request.user, corpus),
        "invitations": invitations.pending(request.user, corpus),
        "roles": ROLES,
        "form": form,
        "link": link,
    }
    return render(request, "team/members.html", context)


def invitation_link(request: HttpRequest, secret: str) -> str:
    address = reverse("join", args=[secret])
    return settings.DEIXIS_URL + address if settings.DEIXIS_URL else request.build_absolute_uri(address)


@require_POST
def change_role(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.MANAGE)
    username, role = request.POST.get("username", ""), request.POST.get("role")
    try:
        team.set_role(request.user, corpus, username, role)
        messages.success(
            request, f"{username}’s role is now {role}." if role else f"{username} has left the team."
        )
    except InputError as error:
        messages.error(request, str(error))
    return redirect("members", pk) if Right.MANAGE in rights(request.user, corpus) else redirect("home")


@require_POST
def withdraw(request: SignedIn, pk: int, invitation_id: int) -> HttpResponse:
    invitations.pending(request.user, get_corpus(request.user, pk)).filter(pk=invitation_id).delete()
    messages.success(request, "The invitation is withdrawn.")
    return redirect("members", pk)


@login_not_required
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find(secret)
    if not invitation:
        return render(request, "accounts/spent.html", status=404)
    form_class = forms.Form if request.user.is_authenticated else NewAccountForm
    form = form_class(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_into(form):
            with transaction.atomic():  # no account is made unless the invitation is still there to use
                user = form.save() if isinstance(form, NewAccountForm) else cast(User, request.user)
                invitations.accept(user, secret)
            if not request.user.is_authenticated:
                sign_in(request, user)
            return redirect(
                "label" if Right.LABEL in RIGHTS[invitation.role] else "corpus", invitation.corpus_id
            )
    context = {"invitation": invitation, "form": form, "about": ROLES[invitation.role]}
    return render(request, "team/join.html", context)


urlpatterns = [
    path("corpora/<int:pk>/team/", overview, name="team"),
    path("corpora/<int:pk>/team/<int:annotator_id>/", person, name="person"),
    path("corpora/<int:pk>/team/members/", member_list, name="members"),
    path("corpora/<int:pk>/team/members/role/", change_role, name="change-role"),
    path(
        "corpora/<int:pk>/team/invitations/<int:invitation_id>/withdraw/",
        withdraw,
        name="withdraw-invitation",
    ),
    path("join/<slug:secret>/", join, name="join"),
]
