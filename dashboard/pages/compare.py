from dataclasses import replace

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
from worker.comparison.question import MAX_RUNS, answer
from worker.runs import rivals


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
        "tabs": sections.tabs(comparison),
        "sections": sections.of(comparison, tab, found),
        "tables": found,
        "choices": [(run, summary_of(run), run.pk in question.runs) for run in choices],
        "scorers": {
            name: title for name, title in metrics.SCORERS.items() if name in sections.scorers(comparison)
        },
        "reference": common_ground.reference_of(comparison),
        "to_evaluate": may_manage and common_ground.to_evaluate(comparison),
        "to_train": may_manage and common_ground.to_train(comparison),
        "repliers": [group.run.pk for group in comparison.groups if group.run.corpus_id == corpus.pk][:5],
    }
    return render(request, "compare/compare.html", context)


urlpatterns = [path("corpora/<int:corpus_id>/compare/", compare, name="compare")]
