"""The labelling screen, a person's own labels, and the history of a mention."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.utils.safestring import SafeString, mark_safe

from annotation import history, progress
from annotation.access import Right, get_corpus, rights
from annotation.guidelines import guidelines
from annotation.labelling import LONGEST_NOTE
from annotation.models import Conversation, Corpus, Mention
from annotation.plans import plan_of
from dashboard.api.labels import outbox_name
from dashboard.pages.requests import SignedIn, page_of
from modeling.dialogue import SENSES

LONGEST_LIST = 20_000  # mentions that one visit to the screen goes through


def number(request: SignedIn, name: str) -> int | None:
    text = request.GET.get(name)
    if text and not (text.isascii() and text.isdigit() and len(text) < 19):
        raise Http404
    return int(text) if text else None


def as_html(markdown: str) -> SafeString:
    from markdown_it import MarkdownIt

    return mark_safe(MarkdownIt("js-default", {"breaks": True}).render(markdown))  # this preset escapes HTML


def screen(
    request: SignedIn,
    corpus: Corpus,
    mode: str,
    ids: Sequence[int] = (),
    start: int | None = None,
    **context: Any,
) -> HttpResponse:
    """In every mode but "queue" the screen goes through `ids`, beginning at the mention `start`."""
    first = ids.index(start) if start in ids else 0
    offset = max(0, first - LONGEST_LIST // 2)
    plan, held = plan_of(corpus), rights(request.user, corpus)
    setup = {
        "mode": mode,
        "ids": ids[offset : offset + LONGEST_LIST],
        "start": first - offset,
        "markers": plan.markers,
        "outbox": outbox_name(request.user, corpus),
        "api": reverse("api:labels", args=[corpus.pk]).removesuffix("labels/"),
    }
    context |= {
        "corpus": corpus,
        "mode": mode,
        "setup": setup,
        "senses": SENSES,
        "guidelines": as_html(guidelines(plan)),
        "longest_note": LONGEST_NOTE,
        "sighted": Right.SEE_LABELS in held,
        "manages": Right.MANAGE in held,
    }
    return render(request, f"labelling/{'adjudicate' if mode == 'adjudicate' else 'label'}.html", context)


def id_list(rows: QuerySet, field: str = "pk") -> list[int]:
    return list(rows.values_list(field, flat=True))


def label(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.LABEL)
    start, conversation_id = number(request, "mention"), number(request, "conversation")
    if "revise" in request.GET:
        own = history.own_labels(request.user, corpus, request.GET["revise"])
        return screen(request, corpus, "revise", id_list(own, "mention"), start)
    if start:
        conversation_id = get_object_or_404(Mention.objects, corpus=corpus, pk=start).conversation_id
    if not conversation_id:
        return screen(request, corpus, "queue")
    conversation = get_object_or_404(Conversation.objects, corpus=corpus, pk=conversation_id)
    mentions = conversation.mentions.order_by("pk")
    if not plan_of(corpus).markers:
        mentions = mentions.filter(Q(marker=False) | Q(pk=start))
    unlabelled = mentions.exclude(pk__in=history.own_labels(request.user, corpus).values("mention"))
    start = start or unlabelled.values_list("pk", flat=True).first()
    return screen(request, corpus, "conversation", id_list(mentions), start, conversation=conversation)


def own_labels(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.LABEL)
    only = request.GET.get("only", "")
    labels = history.own_labels(request.user, corpus, only).select_related("mention__utterance")
    mine = corpus.annotators.filter(user=request.user).first()
    context = {
        "corpus": corpus,
        "page": page_of(request, labels),
        "only": only,
        "choices": (*SENSES, "unsure", "noted"),
        "person": next(iter(progress.people(request.user, corpus, mine.pk)), None) if mine else None,
    }
    return render(request, "labelling/own.html", context)


def mention_history(request: SignedIn, pk: int, mention_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    mention = get_object_or_404(Mention.objects, corpus=corpus, pk=mention_id)
    held = rights(request.user, corpus)
    context = {
        "corpus": corpus,
        "mention": mention,
        "page": page_of(request, history.revisions(request.user, corpus).filter(mention=mention).reverse()),
        "sighted": Right.SEE_LABELS in held,
        "labels": Right.LABEL in held,
        "adjudicates": Right.ADJUDICATE in held,
    }
    return render(request, "labelling/history.html", context)


urlpatterns = [
    path("corpora/<int:pk>/label/", label, name="label"),
    path("corpora/<int:pk>/label/mine/", own_labels, name="own-labels"),
    path("corpora/<int:pk>/mentions/<int:mention_id>/history/", mention_history, name="history"),
]
