"""The Ubuntu ranking files, version 2: a context, a response, and a label or nine distractors."""

from collections.abc import Iterator

from annotation.formats.base import Format, Reading
from annotation.formats.checks import digest
from annotation.formats.files import InputFile
from annotation.formats.sheets import records_of, sheet_with
from annotation.formats.spelling import known_split, plain
from modeling.dialogue import Conversation, Split, Turn
from modeling.errors import InputError

_TRAINING = "context", "utterance", "label"
_RANKING = "context", "groundtruthutterance"
_TRUE = {"1": True, "1.0": True, "1,0": True, "0": False, "0.0": False, "0,0": False}


def _recognise(file: InputFile) -> bool:
    return bool(sheet_with(file, *_RANKING) or ("__eou__" in file.opening and sheet_with(file, *_TRAINING)))


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    ranking = sheet_with(file, *_RANKING)
    named = next(filter(None, map(known_split, reversed(plain(file.path.stem).split()))), None)
    split: Split = (named or "test") if ranking else "train"
    for row in records_of(file, reading, *(_RANKING if ranking else _TRAINING)):
        spells = [messages for spell in row["context"].split("__eot__") if (messages := _messages(spell))]
        turns = [Turn("AB"[number % 2], text) for number, spell in enumerate(spells) for text in spell]
        speaker = "AB"[len(spells) % 2]
        if ranking and not _messages(row["groundtruthutterance"]):
            reading.skip("The row has no true response")
            continue
        if ranking:
            # One turn, since the response is ranked as a whole against each whole distractor.
            cells = [row[key] for key in sorted(row) if key.startswith("distractor")]
            wrong = tuple(" ".join(messages) for messages in map(_messages, cells) if messages)
            turns.append(Turn(speaker, " ".join(_messages(row["groundtruthutterance"])), distractors=wrong))
        elif row["label"].strip() not in _TRUE:
            raise InputError(f"The label is “{row['label'][:20]}”, and should be 0 or 1.")
        elif _TRUE[row["label"].strip()]:
            turns += [Turn(speaker, text) for text in _messages(row["utterance"])]
        else:
            reading.skip("The response has label 0, so only its context is kept")
        conversation = Conversation(split=split, turns=turns)
        conversation.id = f"{split}-{digest(conversation)[:12]}"
        yield conversation


def _messages(cell: str) -> list[str]:
    return [text for message in cell.replace("__eot__", "").split("__eou__") if (text := message.strip())]


RANKING = Format("ubuntu-ranking", "Ubuntu ranking (v2 CSV)", _recognise, _read)
