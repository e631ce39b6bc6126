"""Applying a classifier to a corpus, and the action-item candidates that come of it."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import predictions
from annotation.access import Right, get_corpus, rights
from annotation.action_items import ActionItems, usable_sets
from annotation.audio import clip_urls
from dashboard.classifiers.action_items import download
from dashboard.classifiers.choosing import confidence_field, given, run_field
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn
from dashboard.searching import Results
from worker import classifiers
from worker.kinds.predict import PREDICT
from worker.models.job import UNFINISHED


def sets(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    runs = classifiers.predictors(request.user, corpus)
    form = forms.Form(request.POST if request.method == "POST" else None, initial=request.GET.dict())
    form.fields["run"] = run_field(runs, corpus)
    if form.is_valid():
        with errors_into(form):
            return redirect(classifiers.apply(request.user, form.cleaned_data["run"], corpus).queue())
    context = {
        "corpus": corpus,
        "runs": runs,
        "form": form,
        "may_manage": Right.MANAGE in rights(request.user, corpus),
        "jobs": corpus.jobs.filter(kind=PREDICT.name, state__in=UNFINISHED),
        "sets": [
            (each, [(name, each.counts[name]) for name in each.classes])
            for each in predictions.applied_sets(corpus)
        ],
    }
    return render(request, "classifiers/predictions.html", context)


@require_POST
def delete(request: SignedIn, pk: int, set_pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    predictions.delete(request.user, get_object_or_404(predictions.applied_sets(corpus), pk=set_pk))
    messages.success(request, "The predictions are deleted.")
    return redirect("predictions", pk)


class ActionFilters(forms.Form):
    predictions = forms.TypedChoiceField(label="Where there is no gold", coerce=int, required=False)
    min_confidence = confidence_field()
    speaker = forms.CharField(required=False)
    conversation = forms.CharField(required=False)


def action_items(request: SignedIn, pk: int) -> HttpResponseBase:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    form = ActionFilters(request.GET)
    if choices := list(usable_sets(corpus).values_list("pk", "title")):
        form.fields["predictions"].choices = choices  # type: ignore[attr-defined]
    else:
        del form.fields["predictions"], form.fields["min_confidence"]
    filters = given(form)
    items = ActionItems(request.user, corpus, **filters)
    if "export" in request.GET:
        return download(items)
    page = Results(items.utterance_ids(), 25, request.GET).get_page(request.GET.get("page"))
    ids = list(page)
    clips = clip_urls(corpus.pk, ids)
    shown = [(candidate, clips.get(pk)) for pk, candidate in zip(ids, items.candidates(ids), strict=True)]
    context = {"corpus": corpus, "form": form, "filtered": bool(filters), "set": items.set}
    return render(request, "classifiers/action_items.html", context | {"page": page, "candidates": shown})


urlpatterns = [
    path("corpora/<int:pk>/classifiers/predictions/", sets, name="predictions"),
    path("corpora/<int:pk>/classifiers/predictions/<int:set_pk>/delete/", delete, name="predictions-delete"),
    path("corpora/<int:pk>/classifiers/action-items/", action_items, name="action-items"),
]
