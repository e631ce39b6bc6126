"""A stored report as tables, to show and to take away."""

from collections import Counter
from typing import Any

import msgspec

from annotation.access import Actor, Right, rights
from dashboard.tables import Table
from modeling.dialogue import SENSES
from modeling.statistics.figure import Figure
from modeling.you.report_tables import Ablation, Report
from worker.models import PaperReport

MEASURES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F"}


def opened(actor: Actor, stored: PaperReport) -> Report:
    """Section 8 tells of a second corpus, so it is only for those who may see that one's labels too."""
    report = msgspec.convert(stored.content, Report)
    if not (stored.other and Right.SEE_LABELS in rights(actor, stored.other)):
        report.transfers = []
    return report


def as_record(actor: Actor, stored: PaperReport) -> dict[str, Any]:
    """What the API answers and `report --json` prints."""
    record = msgspec.to_builtins(opened(actor, stored))
    for ablation in (record["ablation"], record["prosodic"], *record["transfers"]):
        for row in ablation["rows"]:
            row["figures"] = {name: Figure(**figure).as_dict() for name, figure in row["figures"].items()}
    return {"id": stored.pk, "created_at": stored.created_at, **record}


def tables(report: Report) -> dict[str, Table]:
    """By the name that downloads one. Where a table has no rows, its note says why."""
    transfers = {f"transfer-{i}": _ablation(each) for i, each in enumerate(report.transfers, 1)}
    return {
        "table-1": _counts(report),
        "table-3": _ablation(report.ablation),
        "table-4": _ablation(report.prosodic),
        "table-5": _contrasts(report),
        "errors": _errors(report),
        **transfers,
    }


def _counts(report: Report) -> Table:
    parts = dict(sorted(report.counts.items())) if "Train" not in report.counts else report.counts
    counts = {sense.capitalize(): [part[sense] for part in parts.values()] for sense in SENSES}
    counts["Total"] = [sum(part.values()) for part in parts.values()]
    rows: list = [[name, *each, sum(each)] for name, each in counts.items()]
    return Table("Table 1. Gold labels", ["Sense", *parts, "All"], rows)


def _ablation(ablation: Ablation) -> Table:
    rows: list = [
        [row.features + " (oracle)" * row.oracle, *(row.figures[name] for name in MEASURES)]
        for row in ablation.rows
    ]
    return Table(ablation.title, ["Features", *MEASURES.values()], rows, " ".join(ablation.notes))


def _contrasts(report: Report) -> Table:
    header = ["Mean of", "Referential", "Generic", "n referential", "n generic", "t", "p"]
    rows: list = [
        [c.measure, c.referential, c.generic, c.referential_count, c.generic_count, c.t, c.p]
        for c in report.contrasts
    ]
    note = (
        "Welch’s one-sided t-test of whether generic mentions are lower, quieter or shorter. "
        "Like the paper’s, it treats mentions as independent and is not corrected for six comparisons."
    )
    return Table(
        "Table 5. Prosody by class", header, rows, note if rows else "No mention with a gold label has audio."
    )


def _errors(report: Report) -> Table:
    kinds = Counter((mistake.gold, mistake.question) for mistake in report.mistakes)
    rows: list = [
        [
            f"{gold.capitalize()}, taken for {label}",
            kinds[gold, True],
            kinds[gold, False],
            kinds[gold, True] + kinds[gold, False],
        ]
        for gold, label in (("generic", "referential"), ("referential", "generic"))
    ]
    note = f"The held-out errors of {report.mistaken_features}."
    return Table("Section 7. Errors", ["Error", "In a question", "Elsewhere", "All"], rows, note)
