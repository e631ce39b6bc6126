"""What goes into a corpus and what comes out of it."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation import splits
from annotation.access import Right, get_corpus, rights
from dashboard import exports
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn
from dashboard.searching import filters_in
from modeling.errors import InputError
from worker import deletion, jobs


class SplitForm(forms.Form):
    by = forms.ChoiceField(
        label="Split",
        choices=zip(splits.WAYS, ("By conversation", "By group (team, day)", "As supplied"), strict=True),
    )
    dev = forms.IntegerField(label="Dev, %", initial=10, min_value=0, max_value=99)
    test = forms.IntegerField(label="Test, %", initial=10, min_value=0, max_value=99)
    seed = forms.IntegerField(initial=0, min_value=0, max_value=2**31 - 1)


def data(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    held = rights(request.user, corpus)
    context = {
        "corpus": corpus,
        "exports": exports.EXPORTS,
        "may_manage": Right.MANAGE in held,
        "blind": Right.SEE_LABELS not in held,
        "batches": corpus.batches.filter(visible=True).order_by("-pk")[:50],
    }
    return render(request, "corpus/data.html", context)


def export(request: SignedIn, pk: int, kind: str) -> StreamingHttpResponse:
    return exports.download(request.user, get_corpus(request.user, pk), kind, filters_in(request.GET))


def split(request: SignedIn, pk: int) -> HttpResponse:
    corpus, form = get_corpus(request.user, pk), SplitForm(request.POST or None)
    if form.is_valid():
        asked = form.cleaned_data
        with errors_into(form):
            splits.assign(
                request.user, corpus, asked["by"], asked["seed"], asked["dev"] / 100, asked["test"] / 100
            )
            messages.success(request, "The new split is in place.")
            return redirect("splits", pk)
    context = {"corpus": corpus, "form": form, "may_manage": Right.MANAGE in rights(request.user, corpus)}
    return render(request, "corpus/splits.html", context | splits.describe(corpus))


def delete(request: SignedIn, pk: int) -> HttpResponse:
    corpus, problem = get_corpus(request.user, pk, Right.MANAGE), ""
    if request.method == "POST":
        try:
            jobs.submit(*deletion.hide(request.user, corpus, request.POST.get("name", "")))
        except InputError as error:
            problem = str(error)
        else:
            messages.success(request, f"“{corpus.name}” is deleted.")
            return redirect("home")
    context = {"corpus": corpus, "may_manage": True, "goes": deletion.what_goes(corpus), "problem": problem}
    return render(request, "corpus/delete.html", context)


urlpatterns = [
    path("corpora/<int:pk>/data/splits/", split, name="splits"),
    path("corpora/<int:pk>/data/delete/", delete, name="corpus-delete"),
    path("corpora/<int:pk>/data/", data, name="corpus-data"),
    path("corpora/<int:pk>/export/<slug:kind>/", export, name="export"),
]
