"""Mentions with their context, labels and gold: the rows of the concordance and of its exports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, filterfalse
from typing import Any

from annotation import search
from annotation.browsing import SEEN_FIELDS, SeenMention, Sight
from annotation.formats.columns import LABEL_PREFIX
from annotation.models import Mention, PredictionSet, Utterance
from annotation.predictions import with_predictions

_FIRST, _CHUNK = 100, 2000
_AROUND = (
    *("conversation", "conversation__key", "conversation__split", "conversation__group"),
    *("utterance__position", "utterance__speaker", "utterance__role", "utterance__act", "utterance__text"),
)
HEADER = (
    "conversation", "turn", "split", "group", "speaker", "role", "act",
    "before", "text", "after", "mention", "start", "end", "marker",
)  # fmt: skip


@dataclass
class Line:
    mention: SeenMention
    conversation: int
    key: str
    split: str
    group: str
    position: int
    speaker: str
    role: str
    act: str
    text: str
    predicted: str | None = None
    confidence: float | None = None


def lines(sight: Sight, ids: Sequence[int], predictions: PredictionSet | None) -> list[Line]:
    rows: Any = Mention._base_manager.filter(pk__in=ids)
    rows = with_predictions(rows, predictions) if predictions else rows
    rows = rows.values_list(*SEEN_FIELDS, *_AROUND, *(("predicted", "confidence") if predictions else ()))
    own = len(SEEN_FIELDS)
    found = {row[0]: Line(SeenMention(*row[:own]), *row[own:]) for row in rows}
    sight.fill([line.mention for line in found.values()])
    return [found[pk] for pk in ids if pk in found]


class Table:
    def __init__(self, sight: Sight, filters: search.Filters) -> None:
        self.sight = sight
        self.ids = search.mentions(sight, filters).values_list("pk", flat=True)
        self.predictions = search.prediction_set(sight, filters)
        self.names = [annotator.name for annotator in sight.annotators()]

    def rows(self) -> Iterator[list[Sequence[Any]]]:
        """The header, and then the rows, some thousands at a time."""
        judged = ["gold"] * (not self.sight.blind) + ["predicted", "confidence"] * bool(self.predictions)
        yield [[*HEADER, *judged, *(LABEL_PREFIX + name for name in self.names)]]
        for ids in self._chunks():
            chunk = lines(self.sight, ids, self.predictions)
            said = _surroundings(chunk)
            yield [self._row(line, said[line.conversation], len(judged)) for line in chunk]

    def _chunks(self) -> Iterator[Sequence[int]]:
        """The first is small, and goes out before all the rest have been found."""
        yield (first := list(self.ids[:_FIRST]))
        if len(first) == _FIRST:
            yield from batched(filterfalse(set(first).__contains__, self.ids), _CHUNK, strict=False)

    def _row(self, line: Line, said: dict[int, str], judged: int) -> Sequence[Any]:
        one = line.mention
        return (
            *(line.key, line.position + 1, line.split, line.group, line.speaker, line.role, line.act),
            *(said.get(line.position - 1, ""), line.text, said.get(line.position + 1, "")),
            *(line.text[one.start : one.end], one.start, one.end, "yes" if one.marker else ""),
            *(one.gold, line.predicted or "", "" if line.confidence is None else line.confidence)[:judged],
            *[one.labels.get(name, "") for name in self.names],
        )


def _surroundings(chunk: Sequence[Line]) -> dict[int, dict[int, str]]:
    """Turns by conversation and position."""
    said: dict[int, dict[int, str]] = defaultdict(dict)
    rows = Utterance.objects.filter(conversation__in={line.conversation for line in chunk})
    positions = [line.position for line in chunk] or [0]
    rows = rows.filter(position__range=(min(positions) - 1, max(positions) + 1))
    for conversation, position, speaker, text in rows.values_list(
        "conversation", "position", "speaker", "text"
    ):
        said[conversation][position] = f"{speaker}: {text}"
    return said
