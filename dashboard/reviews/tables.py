"""A study's results as tables, for its page and for export."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from dashboard.models import Answer, Study
from dashboard.reviews.questions import reply_of
from dashboard.reviews.results import Results, results_of
from dashboard.tables import Cell, Precise, Table
from modeling.errors import InputError

_QUESTIONS = {"better": "Which is better", "role": "Which role"}
_CELLS: dict[str, Callable[[Any], Cell]] = {
    "question": _QUESTIONS.get,
    "raters": " and ".join,
    "corrected_p": Precise,
    "holds": lambda holds: "holds" if holds else "unclear",
}
_HEADINGS = {
    "holds": "Lead",
    "strength": "Bradley–Terry strength",
    "control_rate": "Chose the true turn",
    "left_rate": "Chose the left",
    "observed": "Observed agreement",
    "fleiss_kappa": "Fleiss’s κ",
    "krippendorff_alpha": "Krippendorff’s α",
    "cohen_kappa": "Cohen’s κ",
}


def tables_of(study: Study, results: Results) -> dict[str, Table]:
    """Only the tables and columns that the study's questions fill."""
    compares, asks_role = study.compared > 0, study.compared < study.replies.size
    wins, roles = ["strength", "win_rate"] * compares, ["role_accuracy"] * asks_role
    habits = ["control_rate"] * (compares and study.control) + ["left_rate"] * compares
    ranking_note = (
        "A tie is half a win. A lead of 1 in strength means winning 73% of comparisons. " * compares
        + f"Chance on the role is {1 / len(study.replies.roles):.2f}. " * asks_role
    )
    tables = {
        "ranking": _table(
            "Ranking", results.systems, ["system", *wins, *roles], ranking_note + "95% intervals."
        ),
        "pairs": _table(
            "Head to head",
            results.pairs * compares,
            ["system", "against", "wins", "ties", "losses", "win_rate", "corrected_p", "holds"],
            "A paired bootstrap over conversations, Holm-corrected over the pairs; a lead holds if p < 0.05.",
        ),
        "raters": _table("Raters", results.raters, ["rater", "answered", *habits, *roles]),
        "agreement": _table(
            "Agreement", results.agreement, ["question", "observed", "fleiss_kappa", "krippendorff_alpha"]
        ),
        "rater_pairs": _table(
            "Agreement by pair", results.rater_pairs, ["question", "raters", "cohen_kappa"]
        ),
    }
    return {name: table for name, table in tables.items() if table.rows}


def answers_of(study: Study) -> list[dict[str, Any]]:
    prompts, systems = study.replies.prompts.defer("turns").in_bulk(), study.systems

    def record(answer: Answer) -> dict[str, Any]:
        prompt, right = prompts[answer.prompt_id], answer.right
        return {
            "rater": answer.rater.name,
            "number": answer.number,
            "question": "role" if right is None else "better",
            "conversation": prompt.conversation,
            "cut": prompt.cut,
            "seed": prompt.seed,
            "role": answer.role,
            "left_system": systems[answer.left],
            "left_reply": reply_of(prompt, answer.left, answer.role),
            "right_system": "" if right is None else systems[right],
            "right_reply": "" if right is None else reply_of(prompt, right, answer.role),
            "choice": answer.choice,
            "answered_at": answer.answered_at.isoformat(timespec="seconds"),
        }

    answers = Answer.objects.filter(rater__study=study).select_related("rater").order_by("rater", "number")
    return list(map(record, answers))


def table_named(study: Study, name: str) -> Table:
    if name == "answers":
        records = answers_of(study)
        return Table(
            "Answers", list(records[0]) if records else [], [list(each.values()) for each in records]
        )
    if name not in (tables := tables_of(study, results_of(study))):
        raise InputError(f"There is no table {name[:40]!r}. The tables are: {', '.join(tables)}, answers.")
    return tables[name]


def _table(title: str, records: Iterable[Mapping[str, Any]], keys: list[str], note: str = "") -> Table:
    def cell(key: str, value: Any) -> Any:
        return _CELLS[key](value) if key in _CELLS and value is not None else value

    header = [_HEADINGS.get(key, key.replace("_", " ").capitalize()) for key in keys]
    return Table(title, header, [[cell(key, record[key]) for key in keys] for record in records], note)
