"""Imported labels: who they belong to, and which of them the corpus has already."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from django.db import connection

from annotation import bulk, models
from annotation.formats.base import Reading
from modeling.dialogue import Label

Place = tuple[str, int | None]

_IMPORTED = " (imported)"

_FIELDS = (
    "mention", "annotator", "batch", "sense", "unsure", "note", "adjudication", "assisted", "created_at",
)  # fmt: skip


class LabelWriter:
    def __init__(self, batch: models.Batch, reading: Reading) -> None:
        self.batch, self.reading = batch, reading
        self.annotators = {annotator.name: annotator for annotator in batch.corpus.annotators.all()}
        self.count = 0
        self.relabelled: set[int] = set()  # mentions whose gold is out of date once the batch is revealed

    def write(self, labels: Sequence[tuple[int, Label]]) -> None:
        """Store each label on the mention with that id."""
        bulk.insert(models.Label, _FIELDS, [self._row(mention, label) for mention, label in labels])
        self.count += len(labels)

    def write_new(self, labels: Sequence[tuple[int, Label, Place]]) -> None:
        """As `write`, for mentions that may have some of these labels already."""
        new = list(self._unseen(labels))
        self.write(new)
        self.relabelled.update(mention for mention, _ in new)

    def _unseen(self, labels: Sequence[tuple[int, Label, Place]]) -> Iterator[tuple[int, Label]]:
        stored, newest = defaultdict(list), {}
        rows = models.Label._base_manager.filter(mention__in={mention for mention, _, _ in labels})
        fields = "mention", "annotator__name", "adjudication", "sense", "created_at"
        for mention, name, adjudication, sense, time in rows.order_by("pk").values_list(*fields):
            whose = mention, name.removesuffix(_IMPORTED), adjudication
            stored[whose].append((sense or None, time))
            newest[whose] = time
        for mention, label, place in labels:
            whose, time = (mention, label.annotator.removesuffix(_IMPORTED), label.adjudication), _time(label)
            same = [row for row in stored[whose] if row[0] == label.label and time in (None, row[1])]
            if same:
                stored[whose].remove(same[0])
            elif time and (latest := newest.get(whose)) and time < latest:
                self.reading.skip("The annotator has a later label on this mention", label.annotator, place)
            else:
                yield mention, label

    def _row(self, mention: int, label: Label) -> tuple[Any, ...]:
        time = label.time and connection.ops.adapt_datetimefield_value(_time(label))
        flags = label.unsure, label.note, label.adjudication, label.assisted
        return mention, self._source(label), self.batch.pk, label.label or "", *flags, time

    def _source(self, label: Label) -> int:
        """A file never speaks for an account: labels under an account's name go to a source beside it."""
        name = label.annotator
        while True:
            if name not in self.annotators:
                self.annotators[name], _ = models.Annotator.objects.get_or_create(
                    corpus=self.batch.corpus, name=name, defaults={"is_model": label.by_model}
                )
            if self.annotators[name].user_id is None:
                return self.annotators[name].pk
            name += _IMPORTED


def _time(label: Label) -> datetime | None:
    return label.time.replace(tzinfo=UTC) if label.time and not label.time.tzinfo else label.time
