"""The Ubuntu Dialogue Corpus's own layout: dialogs/N/M.tsv, with time, sender, recipient and text."""

import re
from collections.abc import Iterator

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

_ROW = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z\t[^\t\n]*\t[^\t\n]*\t")


def dialogue(folder: str, file_name: str, turns: list[Turn]) -> Conversation:
    """File names repeat across folders. A day's dialogues share messages, so the day is the group."""
    number = file_name.removesuffix(".tsv")
    name = f"{folder}/{number}" if folder.isdigit() else number
    return Conversation(id=name, group=turns[0].sent[:10] if turns else "", turns=turns)


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    turns = []
    for reading.line, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        # There is no quoting, and the text may hold tabs.
        cells = line.rstrip("\n").split("\t", 3)
        if len(cells) < 2 or not cells[0][:4].isdigit():
            raise InputError("Expected a time, a sender, a recipient and a text, with tabs between them.")
        sent, speaker, addressee, text = cells + [""] * (4 - len(cells))
        turns.append(Turn(speaker, text, addressee=addressee, sent=sent))
    reading.line = None
    *_, folder, name = f"/{file.name}".split("/")
    yield dialogue(folder, name, turns)


# Tried first, since an archive holds two million of these.
UBUNTU = Format(
    "ubuntu", "Ubuntu dialogs (TSV)", lambda file: bool(_ROW.match(file.opening)), _read, vague=-1
)
