"""Replies to a whole test set, and what they are like."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.access import Right, get_corpus, rights
from annotation.models import Corpus
from dashboard import tables
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn, page_of
from dashboard.pages.studio_forms import RepliesForm
from dashboard.studio import reports
from modeling.conversation.decoding import LARGEST_SEED
from worker import reply_sets
from worker.models import ReplySet


class ReportForm(RepliesForm):
    contexts = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=reply_sets.MOST_CONTEXTS,
        help_text="Leave empty to cut every test conversation.",
    )
    classifier = forms.TypedChoiceField(
        label="“You” classifier", coerce=int, required=False, help_text="From any corpus that you can see."
    )
    seed = forms.IntegerField(min_value=0, max_value=LARGEST_SEED, initial=0)

    def __init__(self, request: SignedIn, corpus: Corpus) -> None:
        super().__init__(request, corpus)
        choices = [
            (run.pk, f"{run.title} ({run.corpus.name})") for run in reply_sets.you_classifiers(request.user)
        ]
        self.fields["classifier"].choices = [*choices, ("", "None")]  # type: ignore[attr-defined]
        self.initial["classifier"] = choices[0][0] if choices else ""


def listing(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    form = ReportForm(request, corpus)
    if form.is_valid():
        with errors_into(form):
            return redirect("job", reply_sets.start_report(request.user, corpus, **form.cleaned_data).job_id)
    context = {
        "corpus": corpus,
        "form": form,
        "page": page_of(request, reply_sets.reports_of(corpus).defer("report"), 20),
        "may_manage": Right.MANAGE in rights(request.user, corpus),
    }
    return render(request, "studio/reports.html", context, status=400 if form.errors else 200)


def report(request: SignedIn, pk: int, report_pk: int) -> HttpResponse:
    replies = _find(request, pk, report_pk)
    if not replies.ready and replies.job:
        return redirect(replies.job)
    if format := request.GET.get("export"):
        return tables.download(reports.table_named(replies, request.GET.get("table", "overall")), format)
    page = page_of(request, replies.prompts.all(), 5)
    context = {
        "corpus": replies.corpus,
        "replies": replies,
        "tables": reports.tables_of(replies),
        "chart": reports.you_chart(replies),
        "page": page,
        "prompts": [(prompt, reports.grid_of(replies, prompt)) for prompt in page],
        "may_manage": Right.MANAGE in rights(request.user, replies.corpus),
    }
    return render(request, "studio/report.html", context)


@require_POST
def delete(request: SignedIn, pk: int, report_pk: int) -> HttpResponse:
    reply_sets.delete(request.user, _find(request, pk, report_pk))
    return redirect("reply-reports", pk)


def _find(request: SignedIn, pk: int, report_pk: int) -> ReplySet:
    return get_object_or_404(
        reply_sets.reports_of(get_corpus(request.user, pk, Right.SEE_LABELS)), pk=report_pk
    )


urlpatterns = [
    path("corpora/<int:pk>/studio/reports/", listing, name="reply-reports"),
    path("corpora/<int:pk>/studio/reports/<int:report_pk>/", report, name="reply-report"),
    path("corpora/<int:pk>/studio/reports/<int:report_pk>/delete/", delete, name="reply-report-delete"),
]
