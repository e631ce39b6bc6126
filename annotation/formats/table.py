"""Any CSV, TSV or Excel sheet with a row for each utterance, or for each mention or label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from annotation.formats import columns
from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.plain_text import TEXT
from annotation.formats.sheets import Row, Sheet, rows_of, sheets_of
from annotation.formats.table_rows import Layout, Record
from modeling.dialogue import Conversation
from modeling.errors import InputError

_SAMPLE = 5000  # rows from which the columns of a large file are guessed


def _named(sheet: Sheet) -> bool:
    """Whether the header by itself says that this is talk, or labels for talk."""
    has = {field for field, (_, keys) in columns.FIELDS.items() if set(keys.split()) & set(sheet.keys)}
    return ("text" in has and len(has) > 1) or "text" in sheet.keys or {"conversation", "turn"} <= has


def _recognise(file: InputFile) -> bool:
    # One known word between commas may be chance, in a line such as "Ann: well, said".
    named = [sheet for sheet in sheets_of(file) if _named(sheet)]
    return any(len(set(sheet.keys) & columns.HEADERS) > 1 or ":" not in sheet.header[0] for sheet in named)


def _guess(file: InputFile) -> bool:
    even = any(
        len({len(cells) for _, cells in sheet.top[:-1] or sheet.top}) == 1 for sheet in sheets_of(file)
    )
    return even and not TEXT.guess(file)


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    sheets = sheets_of(file)
    if not sheets:
        raise InputError("This is not a table: no comma, semicolon, tab or bar parts its rows into columns.")
    chosen, name = list(filter(_named, sheets)) or sheets[:1], reading.name_after(file)
    for sheet in sheets:
        if sheet in chosen:
            yield from _read_sheet(file, sheet, reading, name if len(chosen) == 1 else f"{name}/{sheet.name}")
        else:
            reading.skip("The sheet has no column of text", sheet.name, (file.name, None))


def _read_sheet(file: InputFile, sheet: Sheet, reading: Reading, name: str) -> Iterator[Conversation]:
    rows = rows_of(file, sheet, reading)
    sample = list(rows if file.small else islice(rows, _SAMPLE))
    reading.line, header = None, [f"Column {number}" for number in range(1, len(sheet.header) + 1)]
    if _has_header(sheet, sample):
        header = [given or number for given, number in zip(sheet.header, header, strict=True)]
        sample = [row for row in sample if row[1] != sample[0][1]]
    reading.headers = reading.headers or header
    layout = Layout(header, [cells for _, cells in sample], sheet.joint, file.path.stem, reading)
    records = layout.records(chain(sample, rows))
    for key, group in (_gathered if file.small else _streamed)(records, reading):
        yield from layout.conversations(key, name, group)


def _has_header(sheet: Sheet, sample: list[Row]) -> bool:
    """With no known header, the first row is data if it has a number, a sentence or a cell that recurs."""
    if set(sheet.keys) & columns.HEADERS and (_named(sheet) or len(set(sheet.keys) & columns.HEADERS) > 1):
        return True
    below = columns.cells_of(sheet.header, [cells for _, cells in sample[1:]])
    return not any(
        cell in cells or cell[:1].isdigit() or cell.count(" ") > 3 or cell.endswith(("?", ".", "!"))
        for cell, cells in zip(sheet.header, below, strict=True)
    )


def _gathered(records: Iterable[Record], reading: Reading) -> Iterable[tuple[str, list[Record]]]:
    groups = defaultdict(list)
    for record in records:
        groups[record.conversation].append(record)
    return groups.items()


def _streamed(records: Iterable[Record], reading: Reading) -> Iterator[tuple[str, list[Record]]]:
    seen = set()
    for key, rows in groupby(records, lambda record: record.conversation):
        group = list(rows)
        if key in seen:
            reading.line = group[0].line
            raise InputError(f"The rows of “{key}” are not together. Sort a file this large by conversation.")
        seen.add(key)
        yield key, group


TABLE = Format("table", "Table (CSV, TSV, Excel)", _recognise, _read, vague=1, guess=_guess)
