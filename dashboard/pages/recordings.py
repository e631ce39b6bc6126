"""A corpus's audio."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import audio
from annotation.access import Right, get_corpus, rights
from dashboard.pages.forms import errors_into
from dashboard.pages.requests import SignedIn, page_of
from modeling.you import prosody
from worker import classifiers


class AudioForm(forms.Form):
    conversation = forms.CharField(
        required=False, help_text="Its id, for a single file that is not named after its conversation."
    )


def recordings(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    form = AudioForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_into(form):
            files, key = request.FILES.getlist("files"), form.cleaned_data["conversation"]
            return redirect(classifiers.attach_audio(request.user, corpus, files, key))
    context = {
        "corpus": corpus,
        "form": form,
        "may_manage": Right.MANAGE in rights(request.user, corpus),
        "page": page_of(request, audio.recordings_of(corpus)),
        "example": corpus.conversations.order_by("pk").values_list("key", flat=True).first(),
        "missing": "" if prosody.available() else prosody.MISSING,
    }
    return render(request, "classifiers/recordings.html", context)


@require_POST
def delete(request: SignedIn, pk: int, recording_pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    audio.detach(request.user, corpus, get_object_or_404(audio.recordings_of(corpus), pk=recording_pk))
    messages.success(request, "The recording is removed.")
    return redirect("recordings", pk)


urlpatterns = [
    path("corpora/<int:pk>/classifiers/audio/", recordings, name="recordings"),
    path("corpora/<int:pk>/classifiers/audio/<int:recording_pk>/delete/", delete, name="recording-delete"),
]
