"""Upload, preview, and the report afterwards."""

import re

import msgspec
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from annotation.access import Right, corpora_for, get_corpus
from annotation.browsing import SeenMention
from annotation.formats import limits
from annotation.formats.base import Reading
from annotation.formats.columns import FIELDS
from annotation.formats.preview import preview
from annotation.formats.reader import formats
from annotation.importing.report import Report
from annotation.models import Corpus
from annotation.publishers import PUBLISHERS, publisher_named
from dashboard.pages.marking import marked
from dashboard.pages.requests import SignedIn
from modeling.dialogue import Turn
from modeling.errors import InputError
from worker import jobs, uploads
from worker.kinds import fetching
from worker.models import Upload

_GUESS = "?"
_MAIN_FIELDS = "text", "speaker", "conversation", "label"


def choose(request: SignedIn) -> HttpResponse:
    """`?corpus=` names the corpus to add to, here and on the preview."""
    corpus, problem = _target(request), ""
    if request.method == "POST":
        try:
            upload = uploads.receive(request.user, request.FILES.getlist("files"))
        except InputError as error:
            problem = str(error)
        else:
            query = f"?{urlencode({'corpus': corpus.pk})}" if corpus else ""
            return redirect(reverse("import-preview", args=[upload.pk]) + query)
    context = {
        "corpus": corpus,
        "problem": problem,
        "limit": limits.UPLOAD,
        "publishers": PUBLISHERS.values(),
    }
    return render(request, "importing/choose.html", context, status=400 if problem else 200)


@require_POST
def fetch(request: SignedIn) -> HttpResponse:
    corpus, publisher = _target(request), publisher_named(request.POST.get("publisher", "")).name
    name = corpus.name if corpus else _free_name(publisher)
    return redirect(jobs.submit(*fetching.order(request.user, publisher, name)))


def confirm(request: SignedIn, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk, user=request.user)
    corpus, form, problem = _target(request), request.POST, ""
    name = corpus.name if corpus else form.get("name", _free_name(upload.names[0]))
    chosen = {
        field: form[f"column-{field}"] for field in FIELDS if form.get(f"column-{field}", _GUESS) != _GUESS
    }
    reading = Reading(form.get("format", ""), chosen)
    if "discard" in form:
        uploads.discard(upload)
        return redirect(corpus or "import")
    if "start" in form:
        try:
            return redirect(uploads.start_import(request.user, upload, name, reading.format, reading.columns))
        except InputError as error:
            problem = str(error)
    seen = preview(uploads.sources_of(upload), reading)
    context = {
        "corpus": corpus,
        "upload": upload,
        "name": name,
        "problem": problem,
        "preview": seen,
        "fields": [
            (field, title, chosen.get(field), reading.guessed.get(field), field in _MAIN_FIELDS)
            for field, (title, _) in FIELDS.items()
        ],
        "formats": sorted(formats().values(), key=lambda format: format.title),
        "owned": corpora_for(request.user, Right.MANAGE).values_list("name", flat=True),
        "samples": [
            (conversation, length, [(turn, _marked(turn)) for turn in conversation.turns])
            for conversation, length in zip(seen.conversations, seen.lengths, strict=True)
        ],
    }
    return render(request, "importing/preview.html", context, status=400 if problem else 200)


def report(request: SignedIn, pk: int, batch_pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    batch = get_object_or_404(corpus.batches, pk=batch_pk, visible=True)
    found = msgspec.convert(batch.report, Report)
    reasons = [
        (reason, count, skips, any(skip.line for skip in skips), any(skip.detail for skip in skips))
        for reason, count in found.skipped.items()
        for skips in [[skip for skip in found.skips if skip.reason == reason]]
    ]
    context = {"corpus": corpus, "batch": batch, "report": found, "reasons": reasons}
    return render(request, "importing/report.html", context)


def _target(request: SignedIn) -> Corpus | None:
    pk = request.GET.get("corpus", "")
    return get_corpus(request.user, int(pk), Right.MANAGE) if re.fullmatch("[0-9]{1,18}", pk) else None


def _free_name(file: str) -> str:
    """After the file, and never that of a corpus: adding to one must be a choice."""
    stem = file.partition(".")[0].strip()[:90] or "corpus"
    taken = set(Corpus.objects.filter(name__startswith=stem).values_list("name", flat=True))
    names = [stem, *(f"{stem} {number}" for number in range(2, len(taken) + 2))]
    return next(name for name in names if name not in taken)


def _marked(turn: Turn) -> str:
    mentions = [SeenMention(0, mention.start, mention.end, mention.marker, "") for mention in turn.mentions]
    for mention in mentions:
        mine = [label for label in turn.labels if label.start < mention.end and mention.start < label.end]
        mention.labels = {label.annotator: label.label for label in mine if label.label}
    return marked(turn.text, mentions)


urlpatterns = [
    path("import/", choose, name="import"),
    path("import/fetch/", fetch, name="fetch"),
    path("import/<int:pk>/", confirm, name="import-preview"),
    path("corpora/<int:pk>/data/imports/<int:batch_pk>/", report, name="import-report"),
]
