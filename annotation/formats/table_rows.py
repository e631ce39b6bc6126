"""From the rows of a table to turns and labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from annotation.formats import columns
from annotation.formats.base import WHOLE_TURN, Excerpt, Reading
from annotation.formats.checks import digest
from annotation.formats.foreign_labels import label_cell
from annotation.formats.sheets import Row
from annotation.formats.speech import UNKNOWN, seconds
from annotation.formats.spelling import split_of
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

# The apostrophe with which an export keeps a cell from running as a formula.
_GUARD = re.compile(r"""(?:^|(?<=[;\t\r\n]))'(?=[ "]*[=+\-@＝＋－＠])""")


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
        from_zero = "turn" in self.fields and any(row[self.fields["turn"]].strip() == "0" for row in sample)
        self.first_turn = 0 if from_zero else 1
        reading.guessed = reading.guessed or {field: header[at] for field, at in self.fields.items()}
        self.units = {  # in a second
            field: 1000 if re.search(r"(?i)(?<![a-z])(ms|msec|millisec\w*)(?![a-z])", header[at]) else 1
            for field, at in self.fields.items()
        }
        for name, cells in zip(header, columns.cells_of(header, sample[:500]), strict=True):
            if (
                cells
                and not self.labelled
                and columns.header_key(name) == "label"
                and "label" not in reading.columns
            ):
                reading.skip("The column holds none of the six classes", f"{name} (“{cells[0][:40]}”)")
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
            if cells.get("conversation", "") not in ("", conversation):
                conversation, speaker = cells["conversation"], UNKNOWN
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
            records.sort(key=lambda record: int(float(record.cells["turn"])))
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
            excerpt.id = digest(excerpt)[:12] if alone else whole.id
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
        time = seconds(cells.get(field)) if field in cells else None
        return time and time / self.units[field]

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
        for name, cell in [(cells.get("annotator") or self.source, cells.get("label", "")), *given]:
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
        whole = cell.removesuffix(".0")
        if cell and not (whole.isdecimal() and len(whole) < 10):
            raise InputError(f"“{cell[:40]}” is not a whole number, as a turn or an offset must be.")
        return int(whole) if cell else None
