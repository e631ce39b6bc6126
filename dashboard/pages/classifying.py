"""Trying a classifier on pasted dialogue, and reading where it contradicts gold."""

from collections import defaultdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.access import Right, get_corpus, rights
from annotation.action_items import Reference
from dashboard.classifiers.choosing import confidence_field, given, run_field
from dashboard.classifiers.classifying import MOST_MENTIONS, classify
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn, page_of
from modeling.dialogue import SENSES
from worker import classifiers, misjudged

EXAMPLE = """A: Could you send me the figures before Friday?
B: Sure. You never get the totals right on the first pass, though.
A: When you print it, the last column always falls off the page.
B: Then I will leave the layout to you."""


class TryForm(forms.Form):
    text = forms.CharField(
        label="Dialogue",
        required=False,
        initial=EXAMPLE,
        widget=forms.Textarea({"rows": 8}),
        help_text=f"A turn a line, as “Speaker: text”. Up to {MOST_MENTIONS} mentions.",
    )
    file = forms.FileField(label="Or a file", required=False, help_text="In any format that Deixis imports.")


def try_it(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    runs = classifiers.predictors(request.user, corpus)
    form = (
        TryForm(request.POST, request.FILES)
        if request.method == "POST"
        else TryForm(initial=request.GET.dict())
    )
    form.fields["run"] = run_field(runs, corpus)
    form.order_fields(["run"])
    context: dict[str, Any] = {"corpus": corpus, "runs": runs, "form": form}
    context["may_manage"] = Right.MANAGE in rights(request.user, corpus)
    if form.is_valid():
        with errors_into(form):
            conversations, predicted = classify(**form.cleaned_data)
            judged = defaultdict(list)
            for example, label, probability in predicted:
                start, end, filler = example.mention.start, example.mention.end, example.mention.marker
                verdict = ("discourse", None) if filler else (label, probability)
                judged[id(example.turn)].append(Reference(0, start, end, *verdict))
            talks = [(c.id, [(turn, judged[id(turn)]) for turn in c.turns]) for c in conversations]
            context |= {"conversations": talks, "found": len(predicted)}
    return render(request, "classifiers/verdicts.html" if request.htmx else "classifiers/try.html", context)


class RecheckFilters(forms.Form):
    min_confidence = confidence_field()
    gold = forms.ChoiceField(
        choices=[("", "Any"), *((name, name) for name in ("referential", *SENSES))], required=False
    )
    label = forms.ChoiceField(label="Predicted", choices=gold.choices, required=False)
    measured = forms.BooleanField(label="Test mentions only", required=False)


def recheck(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    runs = list(corpus.runs.filter(family="classifier").defer("curves"))
    held = rights(request.user, corpus)
    if not runs:
        nothing = {"corpus": corpus, "may_manage": Right.MANAGE in held}
        return render(request, "classifiers/recheck.html", nothing)
    form = RecheckFilters({"run": runs[0].pk, "min_confidence": misjudged.CONFIDENT} | request.GET.dict())
    form.fields["run"] = run_field(runs, corpus)
    form.order_fields(["run"])
    filters: dict[str, Any] = {"min_confidence": 0} | given(form)
    if request.method == "POST":
        sent = misjudged.send_to_adjudication(request.user, **filters)
        messages.success(request, f"Mentions sent to adjudication: {sent:,}.")
        return redirect(request.get_full_path())
    page = page_of(request, misjudged.of_run(**filters), 25)
    context = {
        "corpus": corpus,
        "form": form,
        "page": page,
        "cases": misjudged.in_context(corpus, list(page)),
        "may_adjudicate": Right.ADJUDICATE in held,
    }
    return render(request, "classifiers/recheck.html", context)


urlpatterns = [
    path("corpora/<int:pk>/classifiers/try/", try_it, name="try-classifier"),
    path("corpora/<int:pk>/classifiers/recheck/", recheck, name="recheck"),
]
