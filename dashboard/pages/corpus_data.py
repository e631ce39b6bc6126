"""What goes into a corpus and what comes out of it."""

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.access import Right, get_corpus, rights
from dashboard import exports
from dashboard.pages.requests import SignedIn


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
    return exports.download(request.user, get_corpus(request.user, pk), kind)


urlpatterns = [
    path("corpora/<int:pk>/data/", data, name="corpus-data"),
    path("corpora/<int:pk>/export/<slug:kind>/", export, name="export"),
]
