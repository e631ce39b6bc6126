"""Look inside: surprise, ranking examples, topics and role words."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.access import Right, get_corpus, rights
from dashboard import tables
from dashboard.pages.requests import SignedIn, page_of
from dashboard.pages.studio import found_conversation
from dashboard.pages.studio_query import number_in, picker, run_ids
from dashboard.studio import inspection, role_table
from dashboard.studio.scenes import pick
from modeling.errors import InputError
from worker.held_out import conversation_runs, unseen_by_all
from worker.metrics import SCORERS

TURNS_A_PAGE = 50
TOPIC_COLUMNS = 5
FULL_SURPRISE, FULL_ADVANTAGE = 16, 4  # bits at which a token's colour is strongest


def surprise(request: SignedIn, pk: int) -> HttpResponse:
    context = _chosen(request, pk)
    if runs := context["runs"]:
        if found := found_conversation(request, runs):
            return found
        context |= _conversation(request, runs)
        page = context["page"]
        seen = inspection.surprise_in(runs, context["talk"].turns[: page.end_index()], page.start_index() - 1)
        for token in (token for turn in seen["turns"] for token in turn["tokens"]):
            strength = (
                abs(token["advantage"] or 0) / FULL_ADVANTAGE
                if runs[1:]
                else token["bits"][0] / FULL_SURPRISE
            )
            token["heat"] = f"{min(1, strength):.2f}"
        context |= {
            "turns": seen["turns"],
            "perplexities": list(zip(runs, seen["perplexities"], strict=True)),
        }
    return render(request, "inspect/surprise.html", context)


def ranking(request: SignedIn, pk: int) -> HttpResponse:
    from dashboard.studio.ranking import FILTERS, NEED_TWO, ranking_of

    context = _chosen(request, pk)
    if runs := context["runs"]:
        show = request.GET.get("show") or "all"
        show = "all" if show in NEED_TWO and not runs[1:] else show
        try:
            found = ranking_of(runs, request.GET.get("scorer", ""))
        except InputError as error:
            return render(request, "inspect/ranking.html", context | {"problem": str(error)})
        page = page_of(request, found.select(show), 10)
        filters = [(name, FILTERS[name], len(passed)) for name, passed in found.matching().items()]
        examples = [found.describe(index) for index in page]
        context["scorers"] = [(name, SCORERS[name]) for name in found.scorers]
        context |= {"ranking": found, "show": show, "filters": filters, "page": page, "examples": examples}
    return render(request, "inspect/ranking.html", context)


def topics(request: SignedIn, pk: int) -> HttpResponse:
    context = _chosen(request, pk)
    context["all_runs"] = [run for run in context["all_runs"] if inspection.has_topics(run)]
    runs = context["runs"] = [*filter(inspection.has_topics, context["runs"]), *context["all_runs"]][:1]
    if runs:
        if found := found_conversation(request, runs):
            return found
        context |= _conversation(request, runs) | {"topics": inspection.topics_of(runs[0])}
        page = context["page"]
        mixes = inspection.topic_mix(runs[0], context["talk"].turns[: page.end_index()])[-len(page) :]
        columns = sorted(context["topics"], key=lambda topic: -sum(mix[topic["topic"] - 1] for mix in mixes))
        context["columns"] = columns = columns[:TOPIC_COLUMNS]
        context["mixes"] = [
            (turn, [mix[c["topic"] - 1] for c in columns]) for turn, mix in zip(page, mixes, strict=True)
        ]
    return render(request, "inspect/topics.html", context)


def role_words(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    found = role_table.role_table(corpus, number_in(request, "min_count"), number_in(request, "top"))
    if format := request.GET.get("export"):
        return tables.download(role_table.table_named(found, request.GET.get("table", "words")), format)
    sees_runs = Right.SEE_LABELS in rights(request.user, corpus)
    context = {"corpus": corpus, "table": role_table.as_table(found), "words_only": not sees_runs, **found}
    return render(request, "inspect/role_words.html", context)


def _chosen(request: SignedIn, pk: int) -> dict[str, Any]:
    """The run to look into, by default the newest, and perhaps a second to set it against."""
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    all_runs = list(corpus.runs.filter(family="conversation").defer("curves", "trials"))
    against = number_in(request, "against")
    pks = [*(run_ids(request) or [run.pk for run in all_runs[:1]]), *filter(None, [against])][:2]
    return {"corpus": corpus, "all_runs": all_runs, "runs": conversation_runs(request.user, corpus, pks)}


def _conversation(request: SignedIn, runs: list) -> dict[str, Any]:
    held_out = unseen_by_all(runs)
    talk = pick(held_out, request.GET.get("conversation", ""))
    return {
        "talk": talk,
        "picker": picker(held_out, talk.id),
        "page": page_of(request, talk.turns, TURNS_A_PAGE),
    }


urlpatterns = [
    path("corpora/<int:pk>/inspect/", surprise, name="inspect"),
    path("corpora/<int:pk>/inspect/ranking/", ranking, name="inspect-ranking"),
    path("corpora/<int:pk>/inspect/topics/", topics, name="inspect-topics"),
    path("corpora/<int:pk>/inspect/role-words/", role_words, name="role-words"),
]
