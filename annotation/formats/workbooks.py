"""The cells of Excel and OpenDocument workbooks, as text."""

import io
import re
import zipfile
from datetime import date, time

from python_calamine import CalamineError, CalamineWorkbook

from annotation.formats import limits
from annotation.formats.files import InputFile
from modeling.errors import InputError

MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_COLUMN, _ROW = re.compile(rb' r="([A-Z]{1,3})\d'), re.compile(rb'<row [^>]*?r="(\d{1,9})"')


def read(file: InputFile) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """Each sheet's name, and its rows that are not empty with their numbers."""
    content = file.content()
    if _extent(content) > limits.CELLS:
        raise InputError(f"A workbook may span up to {limits.CELLS:,} cells. Save it as CSV.")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except CalamineError as error:
        if file.picked and b"word/document.xml" not in content:
            raise InputError(f"This cannot be read as a spreadsheet ({error}).") from None
        return []
    found = []
    for sheet in sheets:
        rows = ([_written(cell) for cell in row] for row in (sheet.iter_rows() if sheet.height else ()))
        found.append((sheet.name, [(number, row) for number, row in enumerate(rows, 1) if any(row)]))
    return found


def _extent(content: bytes) -> int:
    """The library sets memory aside for every empty cell up to the farthest full one, so look first."""
    if not content.startswith(MAGIC[0]):
        return 0
    total = 0
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        for part in parts.infolist():
            if part.file_size > limits.WHOLE_FILE:
                raise InputError(
                    f"A sheet may unpack to {limits.WHOLE_FILE // limits.MB} MB. Save it as CSV."
                )
            if part.filename.startswith("xl/worksheets/"):
                xml = parts.read(part)
                width = max(map(_number, set(_COLUMN.findall(xml))), default=0)
                total += width * max(map(int, _ROW.findall(xml)), default=0)
    return total


def _number(column: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(column)))


def _written(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
