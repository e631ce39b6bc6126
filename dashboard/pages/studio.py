"""The generation studio. The page comes at once, and asks for each run's replies apart."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.access import Right, get_corpus
from dashboard.pages.requests import SignedIn
from dashboard.pages.studio_query import decoding_fields, decoding_in, number_in, picker, run_ids
from dashboard.studio.replies import row_of
from dashboard.studio.scenes import Scene, find, set_scene
from modeling.conversation.decoding import LARGEST_SEED
from modeling.dialogue import Turn
from worker.held_out import conversation_runs, unseen_by_all
from worker.models import Run
from worker.training import check_seed

SHOWN = 30  # turns listed on each side of the cut


def studio(request: SignedIn, pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    runs = conversation_runs(request.user, corpus, run_ids(request))
    context: dict[str, Any] = {"corpus": corpus, "runs": runs}
    if not runs:
        return render(request, "studio/studio.html", context)
    if found := found_conversation(request, runs):
        return found
    check_seed(seed := number_in(request, "seed") or 0)
    held_out, text = unseen_by_all(runs), request.GET.get("text", "").strip()
    context |= {
        "decoding": decoding_fields(decoding_in(request.GET)),
        "all_runs": corpus.runs.filter(family="conversation").only("name", "model", "corpus").order_by("pk"),
        "typing": "text" in request.GET or not held_out,
        "text": text,
        "seed": seed,
        "next_seed": (seed + 1) % LARGEST_SEED,
    }
    if text or not context["typing"]:
        scene = _scene(request, runs)
        talk, cut = scene.context.conversation, scene.context.cut
        numbered = list(enumerate(talk.turns, 1))
        context |= {
            "scene": scene,
            "picker": None if text else picker(held_out, talk.id),
            "before": numbered[max(0, cut - SHOWN) : cut],
            "after": numbered[cut : cut + SHOWN],
            "undone": {name: request.GET.getlist(name)[:-1] for name in ("said", "said_by")},
            "next_role": next((r for r in scene.roles for t in scene.turns[-1:] if r != t.role), ""),
        }
    return render(request, "studio/studio.html", context)


def row(request: SignedIn, pk: int, run_pk: int) -> HttpResponse:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    [run] = conversation_runs(request.user, corpus, [run_pk])
    scene = _scene(request, conversation_runs(request.user, corpus, run_ids(request)))
    line = row_of(run, scene.turns, scene.roles, decoding_in(request.GET), number_in(request, "seed") or 0)
    return render(
        request, "studio/row.html", {"corpus": corpus, "run": run, "row": line, "roles": scene.roles}
    )


def found_conversation(request: SignedIn, runs: Sequence[Run]) -> HttpResponse | None:
    """Where the picker's search box leads, if it was used."""
    if not request.GET.get("find", "").strip():
        return None
    query = request.GET.copy()
    query["conversation"] = find(
        unseen_by_all(runs), request.GET.get("find", ""), query.get("conversation", "")
    )
    del query["find"]
    return redirect(f"{request.path}?{query.urlencode()}")


def _scene(request: SignedIn, runs: Sequence[Run]) -> Scene:
    query = request.GET
    said = zip(query.getlist("said_by"), query.getlist("said"), strict=False)
    added = [Turn(role.capitalize(), text, role) for role, text in said]
    return set_scene(
        runs, query.get("conversation", ""), number_in(request, "cut"), query.get("text", ""), added
    )


urlpatterns = [
    path("corpora/<int:pk>/studio/", studio, name="studio"),
    path("corpora/<int:pk>/studio/runs/<int:run_pk>/", row, name="studio-row"),
]
