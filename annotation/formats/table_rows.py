"""From the rows of a table to turns and labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from annotation.formats import columns
from annotation.formats.base import WHOLE_TURN, Excerpt, Reading
from annotation.formats.checks import digest
from annotation.formats.foreign_labels import label_cell, label_studio_user
from annotation.formats.sheets import Row
from annotation.formats.speech import UNKNOWN, seconds
from annotation.formats.spelling import split_of, whole_number
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

# The apostrophe with which an export keeps a cell from running as a formula.
_GUARD = re.compile(r"""(?:^|(?<=[;\t\r\n]))'(?=[ "]*[=+\-@＝＋－＠])""")
_MILLISECONDS = re.compile(r"(?i)(?<![a-z])(ms|msec|millisec\w*)(?![a-z])")


class Record(NamedTuple):
    line: int
    conversation: str
    cells: dict[str, str]  # by field
    turn: Turn


class Layout:
    def __init__(
        self,
        header: Sequence[str],
        sample: Sequence[Sequence[str]],
        separator: str,
        source: str,
        reading: Reading,
    ) -> None:
        self.width, self.separator, self.source, self.reading = len(header), separator, source, reading
        self.fields = columns.guess(header, sample, reading.columns)
        self.annotators = columns.label_columns(header, sample, self.fields)
        self.labelled = bool(self.annotators) or "label" in self.fields
        turns = [whole_number(row[self.fields["turn"]]) for row in sample] if "turn" in self.fields else []
        self.first_turn = 0 if 0 in turns else 1
        self.from_label_studio = "annotation_id" in header
        self.in_milliseconds = {
            field for field, at in self.fields.items() if _MILLISECONDS.search(header[at])
        }
        reading.guessed = reading.guessed or {field: header[at] for field, at in self.fields.items()}
        keys = [columns.header_key(name) for name in header]
        if "label" in keys and not self.labelled and "label" not in reading.columns:
            found = next(filter(None, (row[keys.index("label")].strip() for row in sample)), "")
            if found:
                reading.skip("The label column holds none of the six classes, and is left out", found[:40])
        if "text" not in self.fields and not (self.labelled and {"conversation", "turn"} <= set(self.fields)):
            raise InputError(f"No column holds the text. Choose one of: {', '.join(header)}.")

    def records(self, rows: Iterable[Row]) -> Iterator[Record]:
        """An empty conversation or speaker cell repeats the one above, as merged cells do."""
        conversation, speaker = "", UNKNOWN
        for self.reading.line, row in rows:
            row = self._fitted(row)
            if self.labelled:
                row = [_GUARD.sub("", cell) if "'" in cell else cell for cell in row]
            cells = {field: row[at].strip() for field, at in self.fields.items()}
            named = re.sub(r"^(\d+)\.0$", r"\1", cells.get("conversation", ""))
            if named not in ("", conversation):
                conversation, speaker = named, UNKNOWN
            speaker = cells.get("speaker") or speaker
            if cells.get("text") == "":
                self.reading.skip("The row has no text")
                continue
            text = row[self.fields["text"]] if "start" in cells and "text" in cells else cells.get("text", "")
            turn = Turn(speaker, text, cells.get("role", ""), cells.get("act", ""))
            turn.addressee, turn.sent = cells.get("addressee", ""), cells.get("sent", "")
            turn.start_time, turn.end_time = self._time(cells, "start_time"), self._time(cells, "end_time")
            if self.labelled:
                self._label(turn, row, cells)
            yield Record(self.reading.line, conversation, cells, turn)

    def conversations(self, key: str, name: str, records: list[Record]) -> Iterator[Conversation]:
        """`name` stands in where the table names no conversation."""
        self.reading.line, first = records[0].line, records[0].cells
        if (
            "turn" in first
            and (key or self.labelled)
            and all(self._number(one.cells["turn"]) is not None for one in records)
        ):
            records.sort(key=lambda record: whole_number(record.cells["turn"]) or 0)
        whole = Conversation(
            id=key or name, split=split_of(first.get("split", "")), group=first.get("group", ""), turns=[]
        )
        whole.spoken = records[0].turn.start_time is not None
        if not self.labelled:
            self._check_one_split(whole, records)
            whole.turns = [record.turn for record in records]
            yield whole
            return
        records = self._merged(records)
        alone = not key and "speaker" not in first  # sentences that have nothing to do with each other
        for part in [[record] for record in records] if alone else [records]:
            self.reading.line = part[0].line
            excerpt = Excerpt(
                split=split_of(part[0].cells.get("split", "")),
                group=whole.group,
                spoken=whole.spoken,
                turns=[record.turn for record in part],
                anonymous=not key,
            )
            excerpt.id = key or digest(excerpt)[:12]  # so that two annotators' copies of a sheet meet
            numbers = [self._number(record.cells.get("turn", "")) for record in part]
            if key and None not in numbers:
                excerpt.positions = tuple((number or 0) - self.first_turn for number in numbers)
            yield excerpt

    def _check_one_split(self, whole: Conversation, records: list[Record]) -> None:
        for record in records if "split" in self.fields else ():
            self.reading.line = record.line
            if split_of(record.cells["split"]) not in (None, whole.split):
                raise InputError(
                    f"The rows of “{whole.id}” are in different splits. "
                    "Give each conversation an id of its own, or leave the split column out."
                )
        self.reading.line = records[0].line

    def _time(self, cells: dict[str, str], field: str) -> float | None:
        if not cells.get(field):
            return None
        if (time := seconds(cells[field])) is None:
            self.reading.skip("The time is neither seconds nor h:mm:ss, and is left out", cells[field][:40])
        return time / 1000 if time and field in self.in_milliseconds else time

    def _fitted(self, row: list[str]) -> list[str]:
        if not any(map(str.strip, row[self.width :])):
            return row
        if self.fields.get("text") == self.width - 1 and self.separator:  # typed without quotation marks
            return [*row[: self.width - 1], self.separator.join(row[self.width - 1 :])]
        raise InputError(
            f"The row has {len(row)} cells, and the header {self.width}. "
            f"Put quotation marks round text that holds “{self.separator}”."
        )

    def _label(self, turn: Turn, row: list[str], cells: dict[str, str]) -> None:
        start, end = self._number(cells.get("start", "")), self._number(cells.get("end", ""))
        span = WHOLE_TURN if start is None else (start, end or start + 1)
        given = [(name, row[at]) for at, name in self.annotators.items()]
        annotator = cells.get("annotator") or self.source
        annotator = label_studio_user(annotator) if self.from_label_studio else annotator
        for name, cell in [(annotator, cells.get("label", "")), *given]:
            for label in label_cell(cell.strip(), span, name, turn.text, self.reading):
                label.note = cells.get("note", "")
                turn.labels += (label,)

    def _merged(self, records: list[Record]) -> list[Record]:
        """An utterance comes again for each of its mentions or annotators."""
        merged: dict[object, Record] = {}
        key: object = None
        for record in records:
            said = record.cells.get("turn"), record.turn.speaker, record.turn.text
            if {"turn", "annotator"} & set(record.cells) or "speaker" not in record.cells:
                key = said
            elif not (
                key in merged
                and record.turn.labels
                and merged[key].turn.text == record.turn.text
                and merged[key].turn.speaker == record.turn.speaker
            ):
                key = record.line
            if key in merged:
                merged[key].turn.labels += record.turn.labels
            else:
                merged[key] = record
        return list(merged.values())

    @staticmethod
    def _number(cell: str) -> int | None:
        if (number := whole_number(cell)) is None and cell:
            raise InputError(f"“{cell[:40]}” is not a whole number, as a turn or an offset must be.")
        return number
