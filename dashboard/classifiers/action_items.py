"""The list of action-item candidates as a spreadsheet, written as it is sent."""

import csv
import io
from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation.action_items import ActionItems, Candidate
from annotation.excerpts import Said
from dashboard.tables import inert

HEADER = (
    "conversation",
    "turn",
    "speaker",
    "addressee",
    "text",
    "label",
    "source",
    "probability",
    "before",
    "after",
)
_AT_ONCE = 1000


def download(items: ActionItems) -> StreamingHttpResponse:
    response = StreamingHttpResponse(lines(items), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, "action-items.csv") or ""
    return response


def lines(items: ActionItems) -> Iterator[str]:
    yield "\ufeff" + ",".join(HEADER) + "\r\n"  # the byte-order mark is how Excel knows UTF-8
    for candidates in in_batches(items):
        output = io.StringIO()
        csv.writer(output).writerows(map(_row, candidates))
        yield output.getvalue()


def in_batches(items: ActionItems) -> Iterator[list[Candidate]]:
    ids = list(items.utterance_ids())
    return (items.candidates(ids[start : start + _AT_ONCE]) for start in range(0, len(ids), _AT_ONCE))


def _row(candidate: Candidate) -> list[object]:
    """An utterance is described by its surest referential mention."""
    surest = max(candidate.mentions, key=lambda mention: mention.probability or 2)
    said = candidate.excerpt
    source = "gold" if surest.probability is None else "predicted"
    cells = [
        said.key,
        said.position,
        said.speaker,
        said.addressee,
        said.text,
        surest.label,
        source,
        surest.probability,
    ]
    return [
        inert(cell) if isinstance(cell, str) else cell
        for cell in (*cells, _joined(said.before), _joined(said.after))
    ]


def _joined(turns: list[Said]) -> str:
    return "\n".join(f"{turn.speaker}: {turn.text}" for turn in turns)
