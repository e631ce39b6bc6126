"""One run: its page, and what can be done to it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.access import Right, corpora_for, rights
from annotation.models import Corpus
from dashboard import tables
from dashboard.comparison import heat_maps
from dashboard.comparison.tables import setting_written
from dashboard.pages.curves import learning_curves
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn
from modeling.conversation.settings import SCORERS
from modeling.settings import parameters
from worker import evaluating, metrics, runs
from worker.models import Run

HEADLINE = {
    "conversation": ("perplexity", "dev_perplexity", "recall@1", "recall@2"),
    "classifier": ("accuracy", "f1", "precision", "recall"),
}


class EvaluateForm(forms.Form):
    corpus = forms.ModelChoiceField(
        Corpus.objects.none(), required=False, empty_label="The run's own snapshot"
    )
    split = forms.ChoiceField(choices=[(split, split.capitalize()) for split in evaluating.SPLITS])
    scorer = forms.ChoiceField(
        required=False, choices=[("", "The run's own"), *((name, metrics.SCORERS[name]) for name in SCORERS)]
    )

    def __init__(self, request: SignedIn, run: Run) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.corpora = corpora_for(request.user, Right.MANAGE).order_by("name")
        self.fields["corpus"].queryset = self.corpora  # type: ignore[attr-defined]
        if run.family == "classifier":
            del self.fields["scorer"]


def run_page(request: SignedIn, corpus_id: int, run_id: int) -> HttpResponse:
    run = _run(request, corpus_id, run_id)
    form = EvaluateForm(request, run)
    if form.is_valid():
        with errors_into(form):
            on = form.cleaned_data.pop("corpus") or run.snapshot
            return redirect(evaluating.request(request.user, [run], on, **form.cleaned_data).queue())
    figures = run.evaluation.figures
    every = tables.Table(
        f"Metrics of {run.title}",
        ["Metric", "Value", "n"],
        [[metrics.title_of(name), each, each.n] for name, each in figures.items()],
    )
    if export := request.GET.get("export"):
        return tables.download(every, export)
    known = parameters(run.definition.settings)
    later = (
        runs.evaluations_for(request.user)
        .filter(run=run, from_training=False)
        .select_related("snapshot__corpus")
    )
    context = {
        "corpus": run.corpus,
        "run": run,
        "headline": [_headline(run, name) for name in HEADLINE[run.family] if name in figures],
        "rivals": ",".join(map(str, runs.rivals(run))),
        "speed": figures.get("train_tokens_per_second"),
        "every_metric": every,
        "charts": [*learning_curves(run.curves), *heat_maps.of_search(run)],
        "settings": [
            (known[name].title, setting_written(run.settings[name])) for name in known if name in run.settings
        ],
        "later_titles": [metrics.title_of(name) for name in metrics.LISTED[run.family]],
        "later": [(each, [each.figures.get(name) for name in metrics.LISTED[run.family]]) for each in later],
        "form": form,
        "may_manage": Right.MANAGE in rights(request.user, run.corpus),
    }
    return render(request, "runs/run.html", context, status=400 if form.errors else 200)


@require_POST
def change(request: SignedIn, corpus_id: int, run_id: int) -> HttpResponse:
    run = _run(request, corpus_id, run_id)
    starred = request.POST.get("starred")
    runs.update(request.user, run, request.POST.get("name"), None if starred is None else starred == "true")
    return (
        render(request, "runs/star.html", {"run": run, "may_manage": True}) if request.htmx else redirect(run)
    )


@require_POST
def delete(request: SignedIn, corpus_id: int, run_id: int) -> HttpResponse:
    run = _run(request, corpus_id, run_id)
    runs.delete(request.user, run)
    messages.success(request, f"{run.title} is deleted.")
    return redirect("runs", corpus_id)


def _run(request: SignedIn, corpus_id: int, run_id: int) -> Run:
    run = runs.get_run(request.user, run_id)
    if run.corpus_id != corpus_id:
        raise Http404
    return run


def _headline(run: Run, name: str) -> dict[str, Any]:
    """A figure, with what it takes no model to reach."""
    figures = run.evaluation.figures
    beside = {"Chance": metrics.CHANCE.get(name)}
    beside |= {
        title: figures[key].value
        for title, key in (("TF-IDF", f"{name}/tfidf"), ("Majority class", f"majority_{name}"))
        if key in figures
    }
    title = metrics.title_of(f"{name}/{run.settings['scorer']}" if name in metrics.RANKING else name)
    return {
        "title": title,
        "figure": figures[name],
        "beside": {key: value for key, value in beside.items() if value is not None},
    }


urlpatterns = [
    path("corpora/<int:corpus_id>/runs/<int:run_id>/", run_page, name="run"),
    path("corpora/<int:corpus_id>/runs/<int:run_id>/change/", change, name="change-run"),
    path("corpora/<int:corpus_id>/runs/<int:run_id>/delete/", delete, name="delete-run"),
]
