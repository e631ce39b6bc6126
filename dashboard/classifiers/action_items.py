"""The list of action-item candidates as a spreadsheet, written as it is sent."""

from collections.abc import Iterator
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation.action_items import ActionItems, Candidate
from annotation.excerpts import Said
from dashboard.streams import as_csv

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


def lines(items: ActionItems) -> Iterator[bytes]:
    return as_csv(chain([[HEADER]], (list(map(_row, batch)) for batch in in_batches(items))))


def in_batches(items: ActionItems) -> Iterator[list[Candidate]]:
    ids = list(items.utterance_ids())
    return (items.candidates(ids[start : start + _AT_ONCE]) for start in range(0, len(ids), _AT_ONCE))


def _row(candidate: Candidate) -> list[object]:
    """An utterance is described by its surest referential mention."""
    surest = max(candidate.mentions, key=lambda mention: mention.probability or 2)
    said = candidate.excerpt
    source = "gold" if surest.probability is None else "predicted"
    return [
        *(said.key, said.position, said.speaker, said.addressee, said.text),
        *(surest.label, source, surest.probability, _joined(said.before), _joined(said.after)),
    ]


def _joined(turns: list[Said]) -> str:
    return "\n".join(f"{turn.speaker}: {turn.text}" for turn in turns)
