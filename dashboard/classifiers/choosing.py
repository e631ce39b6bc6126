"""Form fields that the classifier pages share."""

from collections.abc import Sequence
from typing import Any

from django import forms

from annotation.models import Corpus
from modeling.errors import InputError
from worker.models import Run


def run_field(runs: Sequence[Run], corpus: Corpus) -> forms.TypedChoiceField:
    """Cleans to the run itself."""
    by_id = {str(run.pk): run for run in runs}
    choices = [
        (pk, run.title + f" (from {run.corpus.name})" * (run.corpus_id != corpus.pk))
        for pk, run in by_id.items()
    ]
    return forms.TypedChoiceField(label="Classifier", choices=choices, coerce=by_id.__getitem__)


def confidence_field() -> forms.FloatField:
    widget = forms.NumberInput({"step": "any", "placeholder": "0 to 1"})
    return forms.FloatField(
        label="Least probability", min_value=0, max_value=1, required=False, widget=widget
    )


def given(form: forms.Form) -> dict[str, Any]:
    """The filled-in fields of a form that only an edited address can make invalid."""
    for name, errors in form.errors.items():
        raise InputError(f"{form[name].label}: {errors[0]}")
    return {name: value for name, value in form.cleaned_data.items() if value not in (None, "")}
