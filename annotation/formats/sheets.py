"""Rows out of CSV, TSV and Excel files, as people save them: any separator, a title on top, blank rows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from statistics import multimode

from annotation.formats import workbooks
from annotation.formats.base import Reading
from annotation.formats.columns import HEADERS, header_key
from annotation.formats.files import InputFile
from modeling.errors import InputError

_TOP = 50  # rows in which the header is looked for
_JSON = re.compile(r'\A\[\s*[{\n]|^\[?\{"\w+":', re.MULTILINE)

Row = tuple[int, list[str]]  # its line, and its cells


@dataclass
class Sheet:
    name: str  # empty in a text file
    top: list[Row]  # from the first row of the table on, which is its header if it has one
    separator: str = ""
    body: list[Row] | None = None  # a workbook's

    @property
    def header(self) -> list[str]:
        return [cell.strip() for cell in self.top[0][1]]

    @property
    def joint(self) -> str:
        """What stands between cells: the separator, and a space if the header has one after each."""
        spaced = self.separator and all(cell[:1] == " " for cell in self.top[0][1][1:] or [""])
        return f"{self.separator} " if spaced else self.separator

    @property
    def keys(self) -> list[str]:
        return [header_key(cell) for cell in self.top[0][1]]


@lru_cache(maxsize=1)  # several formats ask about the same file
def sheets_of(file: InputFile) -> list[Sheet]:
    if file.head.startswith(workbooks.MAGIC):
        return [
            Sheet(name, top, body=body) for name, body in workbooks.read(file) if (top := _table(body[:_TOP]))
        ]
    if file.opening[:1] in "{<" or _JSON.search(file.opening, 0, 500):
        return []
    readings = [Sheet("", top, mark) for mark in "\t;,|" if (top := _table(_sample(file, mark)))]
    return [max(readings, key=_fit)] if readings else []


def sheet_with(file: InputFile, *keys: str) -> Sheet | None:
    return next((sheet for sheet in sheets_of(file) if set(keys) <= set(sheet.keys)), None)


def rows_of(file: InputFile, sheet: Sheet, reading: Reading) -> Iterator[Row]:
    """From the header on, each at least as wide as it."""
    first, width = sheet.top[0][0], len(sheet.header)
    rows = sheet.body or _parse_file(file, sheet, reading)
    for reading.line, cells in rows:
        if reading.line >= first:
            yield reading.line, cells + [""] * (width - len(cells))


def records_of(file: InputFile, reading: Reading, *keys: str) -> Iterator[dict[str, str]]:
    """The rows of the sheet that has these headers, for a format whose columns are fixed."""
    sheet = sheet_with(file, *keys)
    if not sheet:
        raise InputError(f"Expected a table with the columns {', '.join(keys)}.")
    names, rows = sheet.keys, rows_of(file, sheet, reading)
    _, header = next(rows)
    for _, cells in rows:
        if len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            raise InputError(f"The row has {len(cells)} cells, and the header {len(names)}.")
        if cells != header:
            yield dict(zip(names, cells, strict=False))


def _parse_file(file: InputFile, sheet: Sheet, reading: Reading) -> Iterator[Row]:
    # Tab-separated files are often written with no quoting at all, and their text may open with a quote.
    quoted = sheet.separator != "\t" or _well_quoted(
        file.text() if file.small else file.opening.rpartition("\n")[0]
    )
    padded = sheet.joint != sheet.separator
    rows = csv.reader(
        file.lines(), delimiter=sheet.separator, strict=not padded, skipinitialspace=padded,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )  # fmt: skip
    line = 1
    try:
        for cells in rows:
            if any(map(str.strip, cells)):
                yield line, cells
            line = rows.line_num + 1
    except csv.Error as error:
        reading.line = line
        raise InputError(f"A quotation mark in this row is not closed, or not doubled ({error}).") from None


def _well_quoted(text: str) -> bool:
    try:
        for _ in csv.reader(io.StringIO(text + "\n"), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True


def _sample(file: InputFile, separator: str) -> list[Row]:
    text = file.head[:65_536].decode(file.encoding, "ignore") if file.encoding and file.opening else ""
    rows, found, line = csv.reader(io.StringIO(text, newline=None), delimiter=separator), [], 1
    for cells in islice(rows, _TOP):
        if any(map(str.strip, cells)):
            found.append((line, cells))
        line = rows.line_num + 1
    return found


def _table(rows: list[Row]) -> list[Row]:
    """Without what stands above it: from the row with most known headers, else the first full one."""
    known = [_known(cells) for _, cells in rows]
    filled = [sum(map(bool, cells)) for _, cells in rows]
    if max(known, default=0) > 1:
        return rows[known.index(max(known)) :]
    usual = max(multimode(filled), default=0)
    enough = usual - 1 if usual > 3 else usual  # the first row of a table without a header may have a gap
    first = next((number for number, count in enumerate(filled) if count >= enough), 0)
    return rows[first:] if usual > 1 or any(known[first : first + 1]) else []


def _known(cells: Iterable[str]) -> int:
    return len({header_key(cell) for cell in cells if len(cell) < 40} & HEADERS)


def _fit(sheet: Sheet) -> tuple[int, float, int]:
    widths = [len(cells) for _, cells in sheet.top]
    even = widths.count(widths[0]) / len(widths) if widths[0] > 1 else 0
    return _known(sheet.header), even, -sheet.top[0][0]
