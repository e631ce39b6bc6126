"""The agreement report as JSON and as tables, for the page, the API and the command."""

from collections import defaultdict
from typing import Any

from annotation.agreement import SCOPE_TITLES, Report
from dashboard.tables import Table
from modeling.errors import InputError
from modeling.statistics.agreement import Agreement
from modeling.statistics.bootstrap import BY_UTTERANCE

TABLES = ("overall", "pairs", "classes")
_COEFFICIENTS = ("Observed agreement", "Fleiss’s κ", "Krippendorff’s α")


def as_json(report: Report) -> dict[str, Any]:
    return {
        **_coefficients(report.overall),
        "cohen_kappa": [
            {
                "annotators": list(pair.raters),
                **pair.kappa.as_dict(),
                "observed_agreement": pair.observed.as_dict(),
                "confusion": pair.confusion.tolist(),
            }
            for pair in report.pairs
        ],
        "scope": report.scope,
        "annotators": [annotator.name for annotator in report.annotators],
        "classes": report.ratings.classes,
        "by_class": {name: _coefficients(agreement) for name, agreement in report.by_class.items()},
        "trend": [
            {"until": stretch.until, "krippendorff_alpha": stretch.krippendorff_alpha.as_dict()}
            for stretch in report.trend()
        ],
    }


def table(report: Report, name: str) -> Table:
    scope = SCOPE_TITLES[report.scope]
    if name == "pairs":
        header = ("Annotator", "Other annotator", "n", "Observed agreement", "Cohen’s κ")
        rows: list[Any] = [(*pair.raters, pair.n, pair.observed, pair.kappa) for pair in report.pairs]
        return _table(report, f"Agreement by pair: {scope.lower()}", header, rows)
    if name not in TABLES:
        raise InputError(f"There is no table {name!r}. The tables are: {', '.join(TABLES)}.")
    parts = {scope: report.overall} if name == "overall" else report.by_class
    rows = [
        (title, a.observed.n, a.observed, a.fleiss_kappa, a.krippendorff_alpha) for title, a in parts.items()
    ]
    title = "Agreement" if name == "overall" else "Agreement on each class against the rest"
    return _table(report, title, ("Classes" if name == "overall" else "Class", "n", *_COEFFICIENTS), rows)


def _table(report: Report, title: str, header: tuple[str, ...], rows: list[Any]) -> Table:
    remarks = defaultdict(list)
    for row in rows:
        name = " and ".join(cell for cell in row if isinstance(cell, str))
        remarks[f"Undefined. {row[-1].reason}" if row[-1].reason else row[-1].note].append(name)
    units = "" if all(BY_UTTERANCE in row[-1].note for row in rows) else " over conversations"
    notes = [f"95% bootstrap intervals{units}; n counts mentions with two or more labels."]
    for remark, names in remarks.items():
        if remark:
            notes.append(remark if len(names) == len(rows) else f"{', '.join(names)}: {remark}")
    if models := [annotator.name for annotator in report.annotators if annotator.is_model]:
        notes.append(f"Model-labelled: {', '.join(models)}.")
    return Table(title, header, rows, " ".join(notes))


def _coefficients(agreement: Agreement) -> dict[str, Any]:
    return {
        "observed_agreement": agreement.observed.as_dict(),
        "fleiss_kappa": agreement.fleiss_kappa.as_dict(),
        "krippendorff_alpha": agreement.krippendorff_alpha.as_dict(),
    }
