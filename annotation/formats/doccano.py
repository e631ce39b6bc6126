"""doccano's JSON Lines exports. Each file holds one user's labels, and is named after that user."""

import re
from collections.abc import Iterator
from typing import Any

from annotation.formats.base import WHOLE_TURN, Excerpt, Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.foreign_labels import excerpt, gathering, label
from annotation.formats.records import first_keys, json_records
from annotation.formats.speech import UNKNOWN
from modeling.dialogue import Turn

_TEXTS, _LABELS = ("text", "data"), ("label", "labels", "entities")
_LISTED = re.compile(r'"(labels?|entities)"\s*:\s*\[')


def _recognise(file: InputFile) -> bool:
    keys = first_keys(file)
    if keys & {"speaker", "role"} and not _LISTED.search(file.opening):
        return False  # chat messages, each with a class of some other kind
    return not any(map(keys.isdisjoint, (_TEXTS, _LABELS)))


def _tasks(file: InputFile, reading: Reading) -> Iterator[Excerpt]:
    for task in json_records(file, reading):
        turn = Turn(str(task.get("speaker") or UNKNOWN), str(task["text" if "text" in task else "data"]))
        one_mention = isinstance(task.get("start"), int)
        annotator = str(task.get("annotator") or file.path.stem)
        labels: Any = next(filter(None, map(task.get, _LABELS)), [])
        for given in labels if isinstance(labels, list) else [labels]:
            if isinstance(given, dict):
                name, span = given["label"], (given["start_offset"], given["end_offset"])
            elif isinstance(given, list):
                name, span = given[2], (given[0], given[1])
            else:
                name, span = given, (task["start"], task["start"] + 1) if one_mention else WHOLE_TURN
            turn.labels += tuple(label(name, span, annotator, turn.text, reading))
        yield excerpt([turn], task, task.get("id"))


DOCCANO = Format("doccano", "doccano export", _recognise, gathering(_tasks), vague=1)
