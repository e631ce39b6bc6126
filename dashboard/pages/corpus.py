"""A corpus at a glance, and its conversations."""

from functools import partial
from html import escape

from django.db.models import Count, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.utils.safestring import mark_safe

from annotation.access import Right, get_corpus, rights
from annotation.browsing import SeenMention, Sight, conversations_of
from annotation.models import Corpus, Mention, Utterance
from dashboard.pages import corpus_charts as charts
from dashboard.pages.marking import marked
from dashboard.pages.requests import SignedIn, page_of
from modeling.dialogue import SENSES, SPLITS

TURNS = 5000  # on one page; a long meeting has 2,000


def overview(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    sight = Sight(request.user, corpus)
    gold, labels, tally = sight.gold_counts(), sight.label_counts(), corpus.tally
    shown = {"Gold labels": charts.senses(gold)} if gold else {}
    if tally.get("words"):
        shown["Turn length"] = charts.histogram(tally["words"], "words", "turns")
    if corpus.conversation_count > 1 and len(tally["turns"]) > 1:
        shown["Conversation length"] = charts.histogram(tally["turns"], "turns", "conversations")
    if tally.get("acts"):
        shown["Commonest dialogue acts"] = charts.ranking(tally["acts"], "turns")
    context = {
        "corpus": corpus,
        "may": {right.name.lower(): True for right in sight.rights if right.name},
        "gold": sum(gold.values()),
        "senses": SENSES,
        "annotators": [
            (annotator, sum(counts.values()), [(sense, counts.get(sense, 0)) for sense in SENSES])
            for annotator, counts in labels.items()
        ],
        "charts": shown,
    }
    return render(request, "corpus/overview.html", context)


def conversations(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    asked = {name: request.GET.get(name, "") for name in ("key", "split", "group")}
    first = Utterance.objects.filter(conversation=OuterRef("pk"), position=0).values("text")
    page = page_of(request, conversations_of(corpus, **asked).values_list("pk", flat=True))
    rows = corpus.conversations.filter(pk__in=list(page)).annotate(opening=Subquery(first)).order_by("pk")
    context = {"corpus": corpus, "page": page, "rows": rows, "asked": asked, "splits": SPLITS}
    if Right.SEE_LABELS in rights(request.user, corpus):
        gold = Mention.objects.filter(conversation=OuterRef("pk")).exclude(gold="").values("conversation")
        counted = Subquery(gold.annotate(count=Count("pk")).values("count"))
        context |= {"rows": rows.annotate(gold_count=counted), "sighted": True}
    return render(request, "corpus/conversations.html", context)


def conversation(request: SignedIn, pk: int, conversation_pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    shown = get_object_or_404(corpus.conversations, pk=conversation_pk)
    sight = Sight(request.user, corpus)
    page = page_of(request, shown.utterances.defer("details").order_by("position"), TURNS)
    mentions = sight.mentions_in(list(page))
    speakers = {name: n for n, name in enumerate(dict.fromkeys(each.speaker for each in page))}
    turns = (_turn(corpus, each, mentions[each.pk], speakers[each.speaker]) for each in page)
    ids = corpus.conversations.order_by("pk").values_list("pk", flat=True)
    context = {
        "corpus": corpus,
        "conversation": shown,
        "page": page,
        "turns": mark_safe("".join(turns)),
        "speakers": len(speakers),
        "may_label": Right.LABEL in sight.rights,
        "previous": ids.filter(pk__lt=shown.pk).last(),
        "next": ids.filter(pk__gt=shown.pk).first(),
    }
    return render(request, "corpus/conversation.html", context)


def turn_url(corpus: Corpus, conversation: int, position: int) -> str:
    page = f"?page={position // TURNS + 1}" if position >= TURNS else ""
    return f"{reverse('conversation', args=[corpus.pk, conversation])}{page}#u{position}"


def history_url(corpus: Corpus, mention: int) -> str:
    return reverse("history", args=[corpus.pk, mention])


def _turn(corpus: Corpus, utterance: Utterance, mentions: list[SeenMention], voice: int) -> str:
    """`voice` counts the speakers as they first speak, and chooses a colour."""
    tone, speaker = f"speaker-{voice % 6}", escape(utterance.speaker)
    return (
        f'<li class="turn" id="u{utterance.position}">'
        f'<span class="who {tone}" title="{speaker}">{speaker} <small>{escape(utterance.role)}</small></span>'
        f'<p class="said">{marked(utterance.text, mentions, partial(history_url, corpus))}</p>'
        f"<small>{escape(utterance.act)}</small></li>"
    )


urlpatterns = [
    path("corpora/<int:pk>/", overview, name="corpus"),
    path("corpora/<int:pk>/conversations/", conversations, name="conversations"),
    path("corpora/<int:pk>/conversations/<int:conversation_pk>/", conversation, name="conversation"),
]
