"""The Ubuntu Dialogue Corpus as Kaggle has it: one CSV, with a row for each message."""

from collections.abc import Iterator
from itertools import groupby

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.sheets import records_of, sheet_with
from annotation.formats.ubuntu_dialogs import dialogue
from modeling.dialogue import Conversation, Turn

_COLUMNS = "folder", "dialogueid", "date", "from", "to", "text"


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    rows = records_of(file, reading, *_COLUMNS)
    if file.small:  # it may have been sorted in a spreadsheet
        order: dict[tuple[str, str], int] = {}
        rows = iter(sorted(rows, key=lambda row: order.setdefault(_key(row), len(order))))
        reading.line = None
    for (folder, name), group in groupby(rows, _key):
        turns = [Turn(row["from"], row["text"], addressee=row["to"], sent=row["date"]) for row in group]
        yield dialogue(folder, name, turns)


def _key(row: dict[str, str]) -> tuple[str, str]:
    return row["folder"].strip().removesuffix(".0"), row["dialogueid"].strip()


KAGGLE = Format("ubuntu-kaggle", "Ubuntu (Kaggle CSV)", lambda file: bool(sheet_with(file, *_COLUMNS)), _read)
