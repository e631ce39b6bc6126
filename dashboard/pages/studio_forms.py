"""What the forms that start a batch of replies share: the runs, and how they decode."""

from typing import Any

from django import forms

from annotation.models import Corpus
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn
from dashboard.pages.studio_query import decoding_fields, decoding_in, run_ids
from worker.held_out import conversation_runs


class RepliesForm(forms.Form):
    runs = forms.TypedMultipleChoiceField(
        coerce=int, widget=forms.CheckboxSelectMultiple, error_messages={"required": "Tick at least one run."}
    )

    def __init__(self, request: SignedIn, corpus: Corpus) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.user, self.corpus = request.user, corpus
        self.decoding = decoding_in(request.GET)
        self.all_runs = (
            corpus.runs.filter(family="conversation").only("name", "model", "corpus").order_by("pk")
        )
        self.fields["runs"].choices = [(run.pk, run.title) for run in self.all_runs]  # type: ignore[attr-defined]
        self.initial["runs"] = [run.pk for run in conversation_runs(request.user, corpus, run_ids(request))]

    def clean(self) -> dict[str, Any]:
        with errors_into(self):
            self.decoding = decoding_in(self.data)
            self.cleaned_data["runs"] = conversation_runs(
                self.user, self.corpus, self.cleaned_data.get("runs", ())
            )
        return self.cleaned_data | {"decoding": self.decoding}

    def decoding_fields(self) -> dict[str, Any]:
        return decoding_fields(self.decoding)
