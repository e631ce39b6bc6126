"""The Ubuntu Dialogue Corpus's own layout: dialogs/N/M.tsv, with time, sender, recipient and text."""

import re
from collections.abc import Iterator

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.sheets import Row, Sheet, rows_of, sheets_of
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

_TIME = r"\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d)"
_ROW = re.compile(rf"{_TIME}\t[^\t\n]*\t[^\t\n]*\t")
_ROW_END = re.compile(rf"\r?\n|\r(?={_TIME}\t|\Z)")  # a carriage return by itself may be part of the text
_AS_EXCEL_WRITES = re.compile(r'[^",\t]*|"[^",\t]*(?:""|[,\t])(?:""|[^"])*"')  # quoted only where needed


def dialogue(folder: str, file_name: str, turns: list[Turn]) -> Conversation:
    """File names repeat across folders. A day's dialogues share messages, so the day is the group."""
    number = file_name.removesuffix(".tsv")
    name = f"{folder}/{number}" if folder.isdigit() else number
    return Conversation(id=name, group=turns[0].sent[:10] if turns else "", turns=turns)


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    turns = []
    sheet = None if _ROW.match(file.opening) else _resaved(file)
    rows = rows_of(file, sheet, reading) if sheet else _rows(file)
    for reading.line, cells in rows:
        if len(cells) < 2 or not cells[0][:4].isdigit():
            raise InputError("Expected a time, a sender, a recipient and a text, with tabs between them.")
        sent, speaker, addressee, text, *_ = *cells, "", ""
        turns.append(Turn(speaker.strip(), text, addressee=addressee.strip(), sent=sent))
    reading.line = None
    *_, folder, name = f"/{file.name}".split("/")
    yield dialogue(folder, name if folder.isdigit() else reading.name_after(file), turns)


def _rows(file: InputFile) -> list[Row]:
    """The text may hold tabs. The corpus has no quoting, but Excel adds its own, and ends lines with CR."""
    whole = file.text(newline="")
    rows = [(n, line.split("\t", 3)) for n, line in enumerate(_ROW_END.split(whole), 1) if line.strip()]
    if "\r" in whole[-2:] and all(_AS_EXCEL_WRITES.fullmatch(cells[-1]) for _, cells in rows):
        for _, cells in rows:
            cells[-1] = cells[-1].removeprefix('"').removesuffix('"').replace('""', '"')
    return rows


def _resaved(file: InputFile) -> Sheet | None:
    """The same four columns, after a spreadsheet has saved them in its own way."""
    sheets = (sheet for sheet in sheets_of(file) if len(sheet.header) == 4)
    return next((sheet for sheet in sheets if re.fullmatch(_TIME, sheet.header[0])), None)


def _recognise(file: InputFile) -> bool:
    return bool(_ROW.match(file.opening) or _resaved(file))


UBUNTU = Format("ubuntu", "Ubuntu dialogs (TSV)", _recognise, _read, vague=-1)
