"""The agreement report, and the mentions behind a cell of its confusion matrix."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.access import Right, get_corpus, rights
from annotation.agreement import SCOPE_TITLES, Report, Stretch
from annotation.history import with_standing_labels
from dashboard import agreement, tables
from dashboard.pages.requests import SignedIn, page_of
from modeling.statistics.agreement import Pair

_LARGEST_MAP = 30  # annotators


def _report(request: SignedIn, pk: int) -> Report:
    corpus = get_corpus(request.user, pk, Right.SEE_LABELS)
    return Report(request.user, corpus, request.GET.get("scope", "all"), request.GET.getlist("annotator"))


def report_page(request: SignedIn, pk: int) -> HttpResponse:
    report = _report(request, pk)
    if "export" in request.GET:
        return tables.download(
            agreement.table(report, request.GET.get("table", "overall")), request.GET["export"]
        )
    pairs = sorted((pair for pair in report.pairs if pair.n), key=lambda pair: -pair.n)
    mine = {annotator.name for annotator in report.annotators if annotator.user_id == request.user.pk}
    pairs.sort(key=lambda pair: not mine & set(pair.raters))
    asked = {request.GET.get("a"), request.GET.get("b")}
    chosen = next((pair for pair in pairs if set(pair.raters) == asked), pairs[0] if pairs else None)
    context = {"corpus": report.corpus, "report": report, "scopes": SCOPE_TITLES, "chosen": chosen}
    held = rights(request.user, report.corpus)
    context |= {
        "labels": Right.LABEL in held,
        "adjudicates": Right.ADJUDICATE in held,
        "manages": Right.MANAGE in held,
    }
    if chosen:
        context |= {
            "page": page_of(request, pairs, 8),
            "confusion": _confusion(chosen),
            "heat_map": _heat_map(report) if 2 < len(report.annotators) <= _LARGEST_MAP else None,
            "trend": _trend(report.trend()),
        }
    return render(request, "agreement/report.html", context)


def cell_page(request: SignedIn, pk: int) -> HttpResponse:
    report = _report(request, pk)
    given = [
        (request.GET.get(who, ""), request.GET.get(what, "")) for who, what in (("a", "row"), ("b", "column"))
    ]
    mentions = with_standing_labels(report.cell(*given))
    context = {"corpus": report.corpus, "given": given, "page": page_of(request, mentions)}
    return render(request, "agreement/cell.html", context)


def _confusion(pair: Pair) -> dict[str, Any]:
    """Without the classes that neither gave."""
    counts = pair.confusion
    used = [k for k in range(len(counts)) if counts[k].any() or counts[:, k].any()]
    names = pair.ratings.classes
    rows = {
        names[i]: [
            {"column": names[j], "count": int(counts[i, j]), "heat": (counts[i, j] / counts.max()) ** 0.5}
            for j in used
        ]
        for i in used
    }
    return {"classes": list(rows), "rows": rows}


def _heat_map(report: Report) -> dict[str, list[Pair | None]]:
    names = [annotator.name for annotator in report.annotators]
    pairs = {frozenset(pair.raters): pair for pair in report.pairs if pair.n}
    return {a: [pairs.get(frozenset((a, b))) for b in names] for a in names}


def _trend(stretches: list[Stretch]) -> dict[str, Any] | None:
    points = [(s.until, f) for s in stretches if (f := s.krippendorff_alpha).value is not None]
    if len(points) < 2:
        return None
    figures: list[Any] = [figure for _, figure in points]
    line = {
        "x": [until for until, _ in points],
        "y": [f.value for f in figures],
        "customdata": [f.n for f in figures],
        "error_y": {
            "array": [0 if f.high is None else f.high - f.value for f in figures],
            "arrayminus": [0 if f.low is None else f.value - f.low for f in figures],
            "thickness": 1,
        },
        "mode": "lines+markers",
        "hovertemplate": "α = %{y:.3f} on %{customdata} mentions<extra></extra>",
    }
    axes = {
        "xaxis": {"title": {"text": "Labelled by (UTC)"}},
        "yaxis": {"title": {"text": "Krippendorff’s α"}},
    }
    return {"data": [line], "layout": axes}


urlpatterns = [
    path("corpora/<int:pk>/agreement/", report_page, name="agreement"),
    path("corpora/<int:pk>/agreement/mentions/", cell_page, name="agreement-cell"),
]
