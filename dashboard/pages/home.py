from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import sample
from annotation.access import Right, corpora_for
from dashboard.pages.requests import SignedIn, page_of


def home(request: SignedIn) -> HttpResponse:
    page = page_of(request, corpora_for(request.user).order_by("-id"))
    to_label = set(corpora_for(request.user, Right.LABEL).values_list("pk", flat=True))
    return render(request, "home/home.html", {"page": page, "to_label": to_label})


@require_POST
def load_sample(request: SignedIn) -> HttpResponse:
    report = sample.load(request.user)
    messages.success(request, "The sample is ready. A model wrote its talk and both sets of labels.")
    return redirect("corpus", report.corpus)


urlpatterns = [path("", home, name="home"), path("sample/", load_sample, name="sample")]
