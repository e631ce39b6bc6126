from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.access import Right, get_corpus, rights
from dashboard import tables
from dashboard.comparison import sections
from dashboard.comparison.query import question_in
from dashboard.comparison.tables import all_tables, table_named
from dashboard.pages.requests import SignedIn
from dashboard.pages.runs import summary_of
from worker import metrics
from worker.comparison import common_ground
from worker.comparison.question import MAX_RUNS, Comparison, Question, answer
from worker.runs import rivals, runs_for


def compare(request: SignedIn, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id, Right.SEE_LABELS)
    may_manage = Right.MANAGE in rights(request.user, corpus)
    if not request.GET.get("runs"):
        if newest := corpus.runs.first():
            return redirect(f"{request.path}?runs={','.join(map(str, rivals(newest)))}")
        return render(request, "compare/empty.html", {"corpus": corpus, "may_manage": may_manage})
    query = request.GET.copy()
    tab = query.get("view", "overview")
    if tab in sections.PAGE_ONLY:
        del query["view"]
    question = question_in(query)
    # A kept address outlives the deletion of some of its runs.
    there = set(runs_for(request.user).filter(pk__in=question.runs).values_list("pk", flat=True))
    gone = [pk for pk in question.runs if pk not in there]
    if there and not query.get("export"):
        question = replace(question, runs=[pk for pk in question.runs if pk in there])
    comparison = answer(request.user, replace(question, metric="") if tab in sections.PAGE_ONLY else question)
    if request.method == "POST":
        remedy = common_ground.train if "train" in request.POST else common_ground.evaluate
        return redirect(remedy(request.user, comparison).queue())
    if export := query.get("export"):
        return tables.download(table_named(comparison, query.get("table", "scores")), export)
    found = all_tables(comparison)
    recent = corpus.runs.defer("curves", "trials")[:MAX_RUNS]
    choices = dict.fromkeys([*recent, *comparison.runs, *comparison.other_family])
    context = {
        "corpus": corpus,
        "comparison": comparison,
        "tab": tab,
        "gone": gone,
        "kept_metric": _kept_metric(question),
        "tabs": sections.tabs(comparison),
        "sections": sections.of(comparison, tab, found),
        "tables": found,
        "choices": [(run, summary_of(run), run.pk in question.runs) for run in choices],
        "scorers": {
            name: title for name, title in metrics.SCORERS.items() if name in sections.scorers(comparison)
        },
        "reference": common_ground.reference_of(comparison),
        "trouble": _trouble(request, comparison, may_manage),
        "repliers": [group.run.pk for group in comparison.groups if group.run.corpus_id == corpus.pk][:5],
    }
    return render(request, "compare/compare.html", context)


def _kept_metric(question: Question) -> str:
    """Without its scorer, so that it follows the choice of one."""
    base = question.metric.partition("/")[0]
    return base if base in metrics.RANKING and question.view != "scorers" else question.metric


def _trouble(request: SignedIn, comparison: Comparison, may_manage: bool) -> dict[str, Any] | None:
    """What keeps the runs from one table, and the ways out."""
    apart = [panel.why_apart for panel in comparison.panels[1:]]
    if not apart and not comparison.unmeasured and comparison.metric in comparison.measured:
        return None
    ground, lacking = common_ground.ground_of(comparison), common_ground.to_evaluate(request.user, comparison)
    elsewhere = any(group.evaluation.snapshot_id != ground.pk for group in comparison.groups)
    recalls = {group.signature(f"recall@1/{comparison.scorer}") for group in comparison.groups}
    return {
        "why": apart[0] if apart else "",
        "may_evaluate": may_manage and lacking,
        "may_train": may_manage and common_ground.to_train(comparison),
        "ground": ground if elsewhere and not lacking else None,
        "share_recall": apart and len(recalls) == 1 and "" not in recalls,
    }


urlpatterns = [path("corpora/<int:corpus_id>/compare/", compare, name="compare")]
