from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django_htmx.http import HttpResponseClientRefresh

from annotation.access import Right, get_corpus, rights
from dashboard import tables
from dashboard.comparison.tables import setting_written
from dashboard.pages.requests import SignedIn, page_of
from dashboard.run_filter import RunFilter
from modeling.settings import parameters
from worker import grid, metrics, runs
from worker.models import Run
from worker.models.job import UNFINISHED


def run_list(request: SignedIn, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request.user, corpus_id, Right.SEE_LABELS)
    if request.method == "POST":
        _delete_ticked(request)
        return HttpResponseClientRefresh()
    chosen = RunFilter(request.GET, corpus.runs.select_related("snapshot").defer("curves", "trials"))
    families = set(corpus.runs.order_by().values_list("family", flat=True).distinct())
    columns = [name for family, names in metrics.LISTED.items() if family in families for name in names]
    if export := request.GET.get("export"):
        return tables.download(_table(chosen.qs, columns), export)
    page = page_of(request, chosen.qs)
    rows = [
        (run, summary_of(run), [run.evaluation.figures.get(name) for name in columns])
        for run in runs.with_figures(page)
    ]
    busy = corpus.jobs.filter(state__in=UNFINISHED, parent=None, kind__in=("train", "experiment", "evaluate"))
    context = {
        "corpus": corpus,
        "filter": chosen.form,
        "page": page,
        "rows": rows,
        "any_runs": bool(families),
        "headings": [
            _heading(request, name, metrics.title_of(name), not metrics.lower_is_better(name))
            for name in columns
        ]
        + [_heading(request, "seconds", "Took", False), _heading(request, "id", "Trained", True)],
        "busy": busy.defer("log", "points", "params")[:5],
        "may_manage": Right.MANAGE in rights(request.user, corpus),
    }
    return render(request, "runs/list.html", context)


def summary_of(run: Run) -> str:
    """The few settings by which one knows a run: its sizes or features, and what is not the default."""
    settings, known = run.settings, parameters(run.definition.settings)
    unusual = [
        f"{known[name].title.lower()} {setting_written(value)}"
        for name, value in settings.items()
        if name in known and name not in (*grid.SIZES, "features") and value != known[name].default
    ]
    main = grid.written(settings) or "+".join(settings.get("features", ()))
    return " · ".join(
        filter(None, [run.definition.title * bool(run.name), main, *unusual, f"seed {run.seed}"])
    )


def _delete_ticked(request: SignedIn) -> None:
    ticked = runs.get_runs(
        request.user, [int(pk) for pk in request.POST.getlist("runs") if pk.isdecimal() and len(pk) < 19]
    )
    for run in ticked:
        runs.delete(request.user, run)
    messages.success(request, "1 run is deleted." if len(ticked) == 1 else f"{len(ticked)} runs are deleted.")


def _heading(request: SignedIn, name: str, title: str, falling_first: bool) -> dict[str, Any]:
    now = request.GET.get("sort") or "-id"
    order = {name: "ascending", f"-{name}": "descending"}.get(now)
    falling = order == "ascending" if order else falling_first
    return {"title": title, "sort": "-" * falling + name, "order": order}


def _table(chosen: QuerySet[Run], columns: list[str]) -> tables.Table:
    rows: list[list[tables.Cell]] = [
        [run.pk, run.title, summary_of(run), str(run.snapshot), *map(run.evaluation.figures.get, columns)]
        for run in runs.with_figures(chosen)
    ]
    header = ["Run", "Name", "Settings", "Snapshot", *map(metrics.title_of, columns)]
    return tables.Table(
        "Runs", header, rows, "With 95% intervals. Runs of different snapshots may not be comparable."
    )


urlpatterns = [path("corpora/<int:corpus_id>/runs/", run_list, name="runs")]
