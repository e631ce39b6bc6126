"""Label Studio's JSON and JSON-MIN exports: choices, and spans in a text or in paragraphs."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from annotation.formats.base import WHOLE_TURN, Excerpt, Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.foreign_labels import excerpt, gathered, label
from annotation.formats.records import json_records
from annotation.formats.speech import UNKNOWN
from annotation.formats.spelling import known_sense
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

_MARKS = re.compile(r'"(completed_by|annotation_id|total_annotations)"\s*:|"annotations"\s*:\s*\[')
_TEXTS = ("text", "utterance", "sentence", "message", "content")


def _recognise(file: InputFile) -> bool:
    return file.opening[:1] in ("{", "[") and bool(_MARKS.search(file.opening))


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    return gathered(_tasks(file, reading))


def _tasks(file: InputFile, reading: Reading) -> Iterator[Excerpt]:
    for task in json_records(file, reading):
        data = task.get("data", task)
        turns = _turns(data)
        for annotation in task.get("annotations", ()) if "data" in task else [_from_minimal(task)]:
            for result in () if annotation.get("was_cancelled") else annotation["result"]:
                _add(result.get("value", {}), annotation, turns, data, reading)
        yield excerpt(turns, data, task.get("id"))


def _turns(data: dict[str, Any]) -> list[Turn]:
    for value in data.values():
        if (
            isinstance(value, list)
            and value
            and all(isinstance(one, dict) and "author" in one for one in value)
        ):
            return [Turn(str(one["author"]), str(one["text"])) for one in value]
    texts = [value for value in data.values() if isinstance(value, str)]
    if not texts:
        raise InputError("A task has no text.")
    text = next((data[key] for key in _TEXTS if isinstance(data.get(key), str)), max(texts, key=len))
    return [Turn(str(data.get("speaker") or UNKNOWN), text)]


def _from_minimal(task: dict[str, Any]) -> dict[str, Any]:
    """JSON-MIN files each result beside the data, under the name of its control."""
    values: list[dict[str, Any]] = []
    for key, value in task.items():
        if isinstance(value, list):
            values += [one for one in value if isinstance(one, dict) and "start" in one]
        elif isinstance(value, str) and known_sense(value) and key not in (*_TEXTS, "gold", "predicted"):
            values.append({"choices": [value]})
    result = [{"value": value} for value in values]
    return {"completed_by": task.get("annotator"), "updated_at": task.get("updated_at"), "result": result}


def _add(
    value: dict[str, Any],
    annotation: dict[str, Any],
    turns: list[Turn],
    data: dict[str, Any],
    reading: Reading,
) -> None:
    turn, span = turns[0], WHOLE_TURN
    if "startOffset" in value:
        turn, span = turns[int(value["start"])], (value["startOffset"], value["endOffset"])
    elif "start" in value:
        span = value["start"], value["end"]
    elif len(turns) > 1:
        reading.skip("The label is for a whole dialogue")
        return
    elif isinstance(data.get("start"), int):  # a task for one mention
        span = data["start"], data.get("end", data["start"] + 1)
    for name in value.get("labels") or value.get("paragraphlabels") or value.get("choices") or ():
        for found in label(name, span, _annotator(annotation.get("completed_by")), turn.text, reading):
            time = annotation.get("updated_at") or annotation.get("created_at")
            found.time = datetime.fromisoformat(time) if time else None
            turn.labels += (found,)


def _annotator(user: object) -> str:
    """The plain export gives only a user's number."""
    if isinstance(user, dict):
        user = user.get("email") or user.get("id")
    return user if isinstance(user, str) and user else f"Label Studio user {user or ''}".strip()


LABEL_STUDIO = Format("label-studio", "Label Studio export", _recognise, _read)
