"""The Ubuntu Dialogue Corpus as Kaggle has it: one CSV, with a row for each message."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.sheets import records_of, sheet_with
from annotation.formats.ubuntu_dialogs import dialogue
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

_COLUMNS = "folder", "dialogueid", "date", "from", "to", "text"


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    rows: Iterable[tuple[tuple[str, str], int | None, dict[str, str]]]
    rows = ((_key(row), reading.line, row) for row in records_of(file, reading, *_COLUMNS))
    if file.small:  # it may have been sorted in a spreadsheet
        order: dict[tuple[str, str], int] = {}
        rows = sorted(rows, key=lambda row: order.setdefault(row[0], len(order)))
    for (folder, name), group in groupby(rows, itemgetter(0)):
        own = list(group)
        turns = [Turn(row["from"], row["text"], addressee=row["to"], sent=row["date"]) for *_, row in own]
        reading.line = own[0][1]
        yield dialogue(folder, name, turns)


def _key(row: dict[str, str]) -> tuple[str, str]:
    if not row["dialogueid"].strip():
        raise InputError("The row has no dialogueID.")
    return row["folder"].strip().removesuffix(".0"), row["dialogueid"].strip()


KAGGLE = Format("ubuntu-kaggle", "Ubuntu (Kaggle CSV)", lambda file: bool(sheet_with(file, *_COLUMNS)), _read)
