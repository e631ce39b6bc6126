"""Label Studio's JSON and JSON-MIN exports: choices, and spans in a text or in paragraphs."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from annotation.formats.base import WHOLE_TURN, Excerpt, Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.foreign_labels import excerpt, gathering, label, label_studio_user
from annotation.formats.records import first_keys, json_records
from annotation.formats.speech import UNKNOWN
from annotation.formats.spelling import known_sense
from modeling.dialogue import Turn
from modeling.errors import InputError

_MARKS = ("annotations", "completions", "annotation_id", "total_annotations")
_AUTHORS = ("author", "speaker", "name", "role")
_TEXTS = ("text", "utterance", "sentence", "message", "content")


def _recognise(file: InputFile) -> bool:
    return not first_keys(file).isdisjoint(_MARKS)


def _tasks(file: InputFile, reading: Reading) -> Iterator[Excerpt]:
    for task in json_records(file, reading):
        data = task.get("data", task)
        given = task.get("annotations") or task.get("completions") or ()
        results = [
            (result.get("value", {}), annotation)
            for annotation in (given if "data" in task or given else [_from_minimal(task)])
            if not annotation.get("was_cancelled")
            for result in annotation["result"]
        ]
        turns = _paragraphs(data) or [_turn(data, [value for value, _ in results])]
        for value, annotation in results:
            _add(value, annotation, turns, data, reading)
        yield excerpt(turns, data, task.get("id"))


def _paragraphs(data: dict[str, Any]) -> list[Turn]:
    for value in data.values():
        if isinstance(value, list) and value and all(isinstance(one, dict) for one in value):
            author, text = (next((key for key in keys if key in value[0]), "") for keys in (_AUTHORS, _TEXTS))
            if author and text:
                return [Turn(str(one[author]), str(one[text])) for one in value]
    return []


def _turn(data: dict[str, Any], values: list[dict[str, Any]]) -> Turn:
    """Of a task's texts, the one that its spans quote, else the one named like a text, else the longest."""
    texts = [data[key] for key in _TEXTS if isinstance(data.get(key), str)]
    texts += sorted((value for value in data.values() if isinstance(value, str)), key=len, reverse=True)
    if not texts:
        raise InputError("A task has no text.")
    spans = [one for one in values if isinstance(one.get("start"), int) and isinstance(one.get("text"), str)]
    quoted = (text for text in texts if all(text.startswith(one["text"], one["start"]) for one in spans))
    return Turn(str(data.get("speaker") or UNKNOWN), next(quoted, texts[0]))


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
        for found in label(name, span, label_studio_user(annotation.get("completed_by")), turn.text, reading):
            time = annotation.get("updated_at") or annotation.get("created_at")
            found.time = datetime.fromisoformat(time) if time else None
            turn.labels += (found,)


LABEL_STUDIO = Format("label-studio", "Label Studio export", _recognise, gathering(_tasks))
