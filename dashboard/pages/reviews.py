"""Blind review: setting a study up, judging, and the results."""

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.access import Right, get_corpus, rights
from annotation.models import Corpus
from dashboard import tables
from dashboard.models import Answer, Study
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn, page_of
from dashboard.pages.studio_forms import RepliesForm
from dashboard.reviews import questions, studies
from worker import reply_sets


class StudyForm(RepliesForm):
    name = forms.CharField(max_length=100)
    raters = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple,
        help_text="Any member of the corpus can rate.",
        error_messages={"required": "Tick at least one rater."},
    )
    contexts = forms.IntegerField(
        label="Contexts for “which is better?”",
        min_value=0,
        initial=studies.CONTEXTS,
        help_text="Each makes a question for every pair: 3 for two runs and the true turn, 15 for five.",
    )
    role_contexts = forms.IntegerField(
        label="Contexts for “which role?”",
        min_value=0,
        initial=studies.ROLE_CONTEXTS,
        help_text="Each makes a question for every run.",
    )
    control = forms.BooleanField(
        label="Hide the true turn among the replies, as a control", required=False, initial=True
    )
    conversations = forms.CharField(
        label="Test conversations",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="Ids, one a line. Leave empty to draw from all of them.",
    )
    field_order = ["name", "runs", "raters"]

    def __init__(self, request: SignedIn, corpus: Corpus) -> None:
        super().__init__(request, corpus)
        names = [user.username for user in studies.possible_raters(request.user, corpus)]
        self.fields["raters"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        self.initial["raters"] = [request.user.username]
        if "run" not in request.GET:  # five runs would make hundreds of questions
            runs = self.initial["runs"]
            self.initial["runs"] = runs[:1] + runs[-1:]

    def clean_conversations(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cleaned_data["conversations"].split("\n"))))


def listing(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    page = page_of(request, studies.studies_for(request.user, corpus).prefetch_related("raters"))
    own = Answer.objects.filter(rater__user=request.user).values_list("rater__study").annotate(Count("pk"))
    answered = dict(own)
    rows = [
        (s, any(r.user_id == request.user.pk for r in s.raters.all()), answered.get(s.pk, 0)) for s in page
    ]
    context = {"corpus": corpus, "page": page, "rows": rows, "may_manage": _manages(request, corpus)}
    return render(request, "reviews/list.html", context)


def new(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.MANAGE)
    form = StudyForm(request, corpus)
    if form.is_valid():
        with errors_into(form):
            return redirect("job", studies.create(request.user, corpus, **form.cleaned_data).replies.job_id)
    return render(
        request, "reviews/new.html", {"corpus": corpus, "form": form}, status=400 if form.errors else 200
    )


def overview(request: SignedIn, pk: int, study_pk: int) -> HttpResponse:
    from dashboard.reviews.charts import charts_of
    from dashboard.reviews.results import results_of
    from dashboard.reviews.tables import table_named, tables_of

    study = find(request, pk, study_pk)
    corpus, hidden = study.replies.corpus, studies.why_hidden(request.user, study)
    if format := request.GET.get("export"):
        studies.require_sight(request.user, study)
        return tables.download(table_named(study, request.GET.get("table", "ranking")), format)
    raters = list(study.raters.annotate(answered=Count("answers")).order_by("name"))
    results = results_of(study) if not hidden and any(rater.answered for rater in raters) else None
    context = {
        "corpus": corpus,
        "study": study,
        "raters": raters,
        "me": next((rater for rater in raters if rater.user_id == request.user.pk), None),
        "hidden": hidden,
        "tables": tables_of(study, results) if results else {},
        "charts": list(charts_of(study, results)) if results else [],
        "may_manage": _manages(request, corpus),
        "others": studies.possible_raters(request.user, corpus).exclude(
            pk__in=[r.user_id or 0 for r in raters]
        ),
    }
    return render(request, "reviews/study.html", context)


@require_POST
def change(request: SignedIn, pk: int, study_pk: int, action: str) -> HttpResponse:
    study = find(request, pk, study_pk)
    if action == "delete":
        reply_sets.delete(request.user, study.replies)
        return redirect("reviews", pk)
    if action == "close":
        studies.close(request.user, study)
    elif action == "raters":
        studies.add_raters(request.user, study, request.POST.getlist("raters"))
    else:
        questions.hand_in(questions.rater_of(request.user, study))
    return redirect(study)


def find(request: SignedIn, pk: int, study_pk: int) -> Study:
    return studies.get_study(request.user, get_corpus(request.user, pk), study_pk)


def _manages(request: SignedIn, corpus: Corpus) -> bool:
    return Right.MANAGE in rights(request.user, corpus)


urlpatterns = [
    path("corpora/<int:pk>/reviews/", listing, name="reviews"),
    path("corpora/<int:pk>/reviews/new/", new, name="review-new"),
    path("corpora/<int:pk>/reviews/<int:study_pk>/", overview, name="review"),
    *(
        path(
            f"corpora/<int:pk>/reviews/<int:study_pk>/{action}/",
            change,
            {"action": action},
            name=f"review-{action}",
        )
        for action in ("close", "delete", "hand-in", "raters")
    ),
]
