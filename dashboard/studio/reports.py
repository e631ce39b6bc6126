"""A batch of replies as tables."""

from typing import Any

from dashboard.figures import MeanCount
from dashboard.tables import Cell, Table
from modeling.errors import InputError
from modeling.statistics.figure import Figure
from worker.models import Prompt, ReplySet

TABLES = ("overall", "roles", "you", "replies")
_WORDING = {
    "length": "Tokens a reply",
    "distinct-1": "Distinct-1",
    "distinct-2": "Distinct-2",
    "repetition": "Repetition",
    "role_accuracy": "Role recognised",
}
_YOU = {"generic": "Generic", "referential": "Referential"}


def tables_of(replies: ReplySet) -> dict[str, Table]:
    if not replies.ready:
        raise InputError("The replies are still being written.")
    overall = [row for row in replies.report if not row["role"]]
    by_role = _by_role(replies)
    note = (
        "Length, distinct n-grams and repetition (bigrams that a reply has used before) are of the replies "
        "in the true turn’s role. The role is recognised by a classifier trained on human turns; "
        f"chance is {1 / len(replies.roles):.2f}. With 95% intervals."
    )
    tables = {
        "overall": _table("The replies", overall, _WORDING, note),
        "roles": _table("The replies by role", by_role, _WORDING, "With 95% intervals."),
    }
    if replies.classifier:
        note = f"Per 100 tokens, as predicted by {replies.classifier}. “You know” is left out."
        tables["you"] = _table("Generic and referential “you” by role", by_role, _YOU, note)
    return tables


def table_named(replies: ReplySet, name: str) -> Table:
    if name == "replies":
        return _replies_table(replies)
    if name not in (tables := tables_of(replies)):
        raise InputError(f"There is no table {name[:40]!r}. The tables are: {', '.join(tables)}, replies.")
    return tables[name]


def you_chart(replies: ReplySet) -> dict[str, Any] | None:
    if not replies.classifier:
        return None
    rows = _by_role(replies)
    places = [[row["role"].capitalize() for row in rows], [row["source"] for row in rows]]

    def bars(sense: str, colour: int, pattern: str) -> dict[str, Any]:
        figures = [row["figures"][sense] for row in rows]
        up, down = (
            [abs(f[end] - f["value"]) if f[end] is not None else 0 for f in figures]
            for end in ("high", "low")
        )
        return {
            "type": "bar",
            "name": _YOU[sense],
            "x": places,
            "y": [figure["value"] for figure in figures],
            "error_y": {"array": up, "arrayminus": down, "color": "var(--text)", "thickness": 1},
            "marker": {"color": f"var(--series-{colour})", "pattern": {"shape": pattern}},
        }

    layout = {"yaxis": {"title": {"text": "Per 100 tokens"}}}
    return {"data": [bars("generic", 2, "/"), bars("referential", 1, "")], "layout": layout}


def grid_of(replies: ReplySet, prompt: Prompt) -> list[tuple[str, list[str]]]:
    """Each source's reply in each role. The true turn has only one."""
    sources = [*(run["title"] for run in replies.runs), "True next turn"]
    said = zip(sources, [*prompt.replies, {prompt.role: prompt.text}], strict=True)
    return [(source, [by_role.get(role, "") for role in replies.roles]) for source, by_role in said]


def _by_role(replies: ReplySet) -> list[dict[str, Any]]:
    return [row for role in replies.roles for row in replies.report if row["role"] == role]


def _replies_table(replies: ReplySet) -> Table:
    rows: list[list[Cell]] = [
        [prompt.conversation, prompt.cut, prompt.seed, source, role, text]
        for prompt in replies.prompts.defer("turns")
        for source, texts in grid_of(replies, prompt)
        for role, text in zip(replies.roles, texts, strict=True)
        if text
    ]
    return Table("Replies", ["conversation", "cut", "seed", "source", "role", "text"], rows)


def _table(title: str, rows: list[dict], measures: dict[str, str], note: str = "") -> Table:
    with_role = bool(rows[0]["role"])
    cells = [
        [
            row["source"],
            *[row["role"].capitalize()] * with_role,
            *((MeanCount if m == "length" else Figure)(**row["figures"][m]) for m in measures),
        ]
        for row in rows
    ]
    return Table(title, ["Source", *["Role"] * with_role, *measures.values()], cells, note)
