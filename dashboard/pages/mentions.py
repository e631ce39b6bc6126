"""Search: a concordance of mentions, or any utterance."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation import full_text, mention_table, predictions, search
from annotation.access import get_corpus
from annotation.browsing import Sight
from annotation.models import Corpus
from dashboard.pages.corpus import turn_url
from dashboard.pages.marking import emphasised, marked
from dashboard.pages.requests import SignedIn
from dashboard.searching import Results, filters_in
from modeling.dialogue import SENSES, SPLITS

SIZE = 50
_SIDE = 90  # characters of context; the column clips what does not fit


def mentions(request: SignedIn, pk: int) -> HttpResponse:
    corpus, filters = get_corpus(request.user, pk), filters_in(request.GET)
    sight = Sight(request.user, corpus)
    total = corpus.mention_count if filters == search.Filters() else None
    page = Results(search.mentions(sight, filters), SIZE, request.GET, total).get_page(
        request.GET.get("page")
    )
    chosen, hits = search.prediction_set(sight, filters), full_text.pattern_of(filters.text)
    rows = []
    for line in mention_table.lines(sight, list(page), chosen):
        text, start, end = line.text, line.mention.start, line.mention.end
        left, right = text[max(0, start - _SIDE) : start], text[end : end + _SIDE]
        rows.append(
            (
                line,
                emphasised(left, hits),
                text[start:end],
                emphasised(right, hits),
                turn_url(corpus, line.conversation, line.position),
            )
        )
    context = _context(corpus, filters) | {"page": page, "rows": rows, "blind": sight.blind, "chosen": chosen}
    context |= {
        "annotators": [one.name for one in sight.annotators()],
        "senses": SENSES,
        "golds": search.GOLD,
    }
    context["sets"] = predictions.applied_sets(corpus) if chosen else ()
    return render(request, "corpus/mentions.html", context)


def utterances(request: SignedIn, pk: int) -> HttpResponse:
    corpus, filters = get_corpus(request.user, pk), filters_in(request.GET)
    page = Results(search.utterances(corpus, filters), SIZE, request.GET).get_page(request.GET.get("page"))
    found, hits = search.load(list(page)), full_text.pattern_of(filters.text)
    seen = Sight(request.user, corpus).mentions_in(found)
    rows = [
        (one, marked(one.text, seen[one.pk], hits=hits), turn_url(corpus, one.conversation_id, one.position))
        for one in found
    ]
    return render(request, "corpus/utterances.html", _context(corpus, filters) | {"page": page, "rows": rows})


def _context(corpus: Corpus, filters: search.Filters) -> dict[str, object]:
    choices = {name: sorted(corpus.tally.get(name, {}))[:300] for name in ("roles", "acts")}
    return {
        "corpus": corpus,
        "filters": filters,
        "filtered": filters != search.Filters(),
        "splits": SPLITS,
        **choices,
    }


urlpatterns = [
    path("corpora/<int:pk>/mentions/", mentions, name="mentions"),
    path("corpora/<int:pk>/mentions/utterances/", utterances, name="utterances"),
]
