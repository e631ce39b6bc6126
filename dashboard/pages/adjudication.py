from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from annotation.access import Right, get_corpus
from annotation.adjudication import KINDS, cases
from annotation.models import Mention
from dashboard.pages.labelling import id_list, number, screen
from dashboard.pages.requests import SignedIn


def adjudicate(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.ADJUDICATE)
    kind: str | None = request.GET.get("kind", "disputed")
    if asked := number(request, "mention"):
        kind, ids = None, [get_object_or_404(Mention.objects, corpus=corpus, pk=asked).pk]
    else:
        ids = id_list(cases(request.user, corpus, kind or ""))
    tabs = [
        (each, title, len(ids) if each == kind else cases(request.user, corpus, each).count())
        for each, title in KINDS.items()
    ]
    return screen(request, corpus, "adjudicate", ids, kind=kind, tabs=tabs)


urlpatterns = [path("corpora/<int:pk>/adjudicate/", adjudicate, name="adjudicate")]
