"""The paper's tables for a corpus, and the errors behind them."""

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from annotation import sample
from annotation.access import Right, get_corpus, rights
from annotation.models import Corpus
from dashboard.classifiers.report import opened, tables
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn, page_of
from dashboard.tables import download
from worker import classifiers, misjudged
from worker.kinds.paper_report import PAPER_REPORT
from worker.models.job import UNFINISHED


class ReportForm(forms.Form):
    other = forms.ModelChoiceField(
        Corpus.objects.none(),
        label="Second corpus, for section 8",
        required=False,
        empty_label="None",
    )


def report(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    others = classifiers.other_corpora(request.user, corpus)
    before = others.filter(pk__in=corpus.paper_reports.values("other")[:1]).first()
    initial = {"other": before or others.exclude(name__startswith=sample.NAME).first()}
    form = ReportForm(request.POST if request.method == "POST" else None, initial=initial)
    form.fields["other"].queryset = others  # type: ignore[attr-defined]
    if form.is_valid():
        with errors_into(form):
            return redirect(classifiers.report(request.user, corpus, form.cleaned_data["other"]).queue())
    asked = request.GET.get("report", "")
    stored = (
        get_object_or_404(corpus.paper_reports, pk=asked)
        if asked.isdecimal()
        else corpus.paper_reports.first()
    )
    shown = tables(opened(request.user, stored)) if stored else {}
    if format := request.GET.get("export"):
        if request.GET.get("table") not in shown:
            raise Http404
        return download(shown[request.GET["table"]], format)
    context = {
        "corpus": corpus,
        "form": form,
        "has_others": others.exists(),
        "may_manage": Right.MANAGE in rights(request.user, corpus),
        "job": corpus.jobs.filter(kind=PAPER_REPORT.name, state__in=UNFINISHED).last(),
        "has_gold": corpus.mentions.exclude(gold="").exists(),
        "report": stored,
        "earlier": corpus.paper_reports.defer("content").exclude(pk=stored.pk if stored else 0)[:10],
        "tables": shown,
    }
    return render(request, "classifiers/report.html", context)


def errors(request: SignedIn, pk: int, report_pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    stored = get_object_or_404(corpus.paper_reports, pk=report_pk)
    report = opened(request.user, stored)
    gold, place = request.GET.get("gold", ""), request.GET.get("in", "")
    wrong = [
        misjudged.Misjudged(each.mention or 0, each.gold, each.label)
        for each in report.mistakes
        if gold in ("", each.gold) and place in ("", "question" if each.question else "other")
    ]
    page = page_of(request, wrong, 25)
    context = {
        "corpus": corpus,
        "report": stored,
        "features": report.mistaken_features,
        "gold": gold,
        "place": place,
    }
    cases = misjudged.in_context(corpus, list(page))
    return render(request, "classifiers/report_errors.html", context | {"page": page, "cases": cases})


urlpatterns = [
    path("corpora/<int:pk>/classifiers/", report, name="classifiers"),
    path("corpora/<int:pk>/classifiers/reports/<int:report_pk>/errors/", errors, name="report-errors"),
]
