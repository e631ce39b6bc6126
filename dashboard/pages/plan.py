"""The labelling plan and the guidelines."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation import plans, progress
from annotation.access import Right, get_corpus
from annotation.annotators import with_labels
from annotation.guidelines import LONGEST, guidelines
from annotation.models import Plan
from dashboard.pages.forms import errors_into
from dashboard.pages.labelling import as_html
from dashboard.pages.requests import SignedIn

SECTIONS = {
    "What is labelled": ("words", "split", "role", "act", "sample", "markers"),
    "By how many people": ("share", "people", "imported"),
    "Hidden checks": ("checks", "reference"),
    "Help from a classifier": ("order", "suggestions"),
}


class PlanForm(forms.ModelForm):
    class Meta:
        model = Plan
        fields = plans.SETTINGS
        widgets = {"imported": forms.RadioSelect, "order": forms.RadioSelect}

    def __init__(self, data: Any, instance: Plan) -> None:
        super().__init__(data, instance=instance)
        fields: dict[str, Any] = self.fields
        fields["split"].choices = [("", "Any"), *fields["split"].choices[1:]]
        fields["reference"].queryset = with_labels(instance.corpus)
        fields["reference"].empty_label = "Adjudications only"
        fields["reference"].label_from_instance = lambda annotator: f"Also {annotator.name}’s labels"

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[name] for name in names] for title, names in SECTIONS.items()}


class GuidelinesForm(forms.Form):
    guidelines = forms.CharField(
        required=False,
        max_length=LONGEST,
        widget=forms.Textarea({"rows": 30}),
        help_text="In Markdown. Save it empty to bring back the built-in text.",
    )


def plan_page(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.MANAGE)
    form = PlanForm(request.POST or None, plans.plan_of(corpus))
    if form.is_valid():
        with errors_into(form):
            plans.change_plan(request.user, corpus, **form.cleaned_data)
            messages.success(request, "The plan is saved.")
            return redirect("plan", pk)
    context = {
        "corpus": corpus,
        "manages": True,
        "form": form,
        "coverage": progress.coverage(request.user, corpus),
    }
    return render(request, "team/plan.html", context)


def guidelines_page(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.MANAGE)
    text = guidelines(plans.plan_of(corpus))
    form = GuidelinesForm(request.POST or None, initial={"guidelines": text})
    if form.is_valid():
        plans.change_plan(request.user, corpus, **form.cleaned_data)
        messages.success(request, "The guidelines are saved.")
        return redirect("guidelines", pk)
    context = {"corpus": corpus, "manages": True, "form": form, "shown": as_html(text)}
    return render(request, "team/guidelines.html", context)


urlpatterns = [
    path("corpora/<int:pk>/team/plan/", plan_page, name="plan"),
    path("corpora/<int:pk>/team/guidelines/", guidelines_page, name="guidelines"),
]
