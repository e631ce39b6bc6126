"""The Ubuntu Dialogue Corpus's own layout: dialogs/N/M.tsv, with time, sender, recipient and text."""

import re
from collections.abc import Iterator

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

_TIME = r"\d{4}-\d\d-\d\dT[\d:.]+Z\t"
_ROW = re.compile(rf"{_TIME}[^\t\n]*\t[^\t\n]*\t")
_ROW_END = re.compile(rf"\r*\n|\r+(?={_TIME}|\Z)")  # a carriage return by itself may be part of the text


def dialogue(folder: str, file_name: str, turns: list[Turn]) -> Conversation:
    """File names repeat across folders. A day's dialogues share messages, so the day is the group."""
    number = file_name.removesuffix(".tsv")
    name = f"{folder}/{number}" if folder.isdigit() else number
    return Conversation(id=name, group=turns[0].sent[:10] if turns else "", turns=turns)


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    turns = []
    for reading.line, line in enumerate(_ROW_END.split(file.text(newline="")), 1):
        if not line.strip():
            continue
        # There is no quoting, and the text may hold tabs.
        cells = line.split("\t", 3)
        if len(cells) < 2 or not cells[0][:4].isdigit():
            raise InputError("Expected a time, a sender, a recipient and a text, with tabs between them.")
        sent, speaker, addressee, text = cells + [""] * (4 - len(cells))
        turns.append(Turn(speaker, text, addressee=addressee, sent=sent))
    reading.line = None
    *_, folder, name = f"/{file.name}".split("/")
    yield dialogue(folder, name if folder.isdigit() else reading.name_after(file), turns)


def _recognise(file: InputFile) -> bool:
    return bool(_ROW.match(file.opening))


# Tried first, since an archive holds two million of these.
UBUNTU = Format("ubuntu", "Ubuntu dialogs (TSV)", _recognise, _read, vague=-1)
