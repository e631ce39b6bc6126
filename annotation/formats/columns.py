"""Guessing what the columns of a table hold, from their headers and then from their cells."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from annotation.formats.spelling import known_sense, known_split, plain, whole_number
from modeling.errors import InputError
from modeling.you.forms import find_mentions

# Each field's title, and the headers that mean it, the likeliest first.
FIELDS = {
    "text": ("Text", "text utterance utterancetext message messagetext content sentence body transcription "
             "transcript utt speech dialogue dialog line comment said"),
    "speaker": ("Speaker", "speaker speakername speakerid author authorid authorname sender from caller "
                "participant who user username userid name character person nick agent role"),
    "conversation": ("Conversation", "conversation conversationid convid conv convoid conversationno "
                     "dialogueid dialogid meeting meetingid callid chatid threadid thread session sessionid "
                     "interview transcriptid ticketid call chat dialogue dialog file filename episode"),
    "turn": ("Turn number", "turn turnid turnno turnnumber turnindex position utteranceindex utteranceid"),
    "role": ("Role", "role speakerrole"),
    "act": ("Dialogue act", "act dialogueact dialogact acttag da speechact"),
    "addressee": ("Addressee", "addressee recipient to"),
    "split": ("Split", "split partition set"),
    "group": ("Group", "group team"),
    "start_time": ("Start time", "starttime begintime onset tmin begin"),
    "end_time": ("End time", "endtime stoptime tmax stop"),
    "sent": ("Sent at", "sent timestamp datetime date time createdat"),
    "label": ("Label", "label sense class category annotation choice"),
    "annotator": ("Annotator", "annotator annotatorid coder rater labeler labeller"),
    "start": ("Start offset", "start startoffset startchar charstart offset"),
    "end": ("End offset", "end endoffset endchar charend"),
    "note": ("Note", "note notes"),
}  # fmt: skip
HEADERS = {key for _, keys in FIELDS.values() for key in keys.split()} | {"context", "groundtruthutterance"}
LABEL_PREFIX = "label: "  # in front of an annotator's name, in a column of their own

Columns = Sequence[Sequence[str]]  # the cells that are not empty, column by column


def header_key(header: str) -> str:
    return plain(re.sub(r"\(\w{1,7}\)", "", header)).replace(" ", "")


def check(chosen: Mapping[str, str]) -> None:
    if unknown := sorted(set(chosen) - set(FIELDS)):
        raise InputError(f"There is no field “{unknown[0]}”. The fields are {', '.join(FIELDS)}.")


def guess(header: Sequence[str], rows: Sequence[Sequence[str]], chosen: Mapping[str, str]) -> dict[str, int]:
    """The column of each field that the table has. `chosen` gives headers, or "" to leave a field out."""
    keys, columns = [header_key(name) for name in header], cells_of(header, rows)
    found = {field: _column(header, name) for field, name in chosen.items() if name}
    for field, (_, names) in FIELDS.items():
        free = [keys.index(key) for key in names.split() if key in keys]
        free = [at for at in free if at not in found.values() and _holds(field, columns[at])]
        if free and field not in chosen:
            found[field] = free[0]
    unnamed = label_columns(header, rows, found) if "annotator" in found and "label" not in chosen else {}
    if "label" not in found and len(unnamed) == 1:  # Label Studio names the column after its control
        found["label"] = next(iter(unnamed))
    labelled = "label" in found or label_columns(header, rows, found)
    if not {"start", "end"} & set(chosen) and not (labelled and _offsets(rows, found)):
        for field in {"start", "end"} & set(found):
            at = found.pop(field)
            found = {f"{field}_time": at} | found if f"{field}_time" not in chosen else found
    if "text" not in found and not (labelled and {"conversation", "turn"} <= set(found)):
        _by_content(found, columns, "text", chosen)
    if "text" in found and not labelled:
        _by_content(found, columns, "speaker", chosen)
    if "id" in keys and "text" in found and "conversation" not in {*found, *chosen}:
        at = keys.index("id")
        if len({(row[at], row[found["text"]]) for row in rows}) >= 2 * len(set(columns[at])):
            found["conversation"] = at
    return found


def label_columns(
    header: Sequence[str], rows: Sequence[Sequence[str]], found: Mapping[str, int]
) -> dict[int, str]:
    """Columns that each hold the labels of one annotator, with that annotator's name."""
    named = {
        at: re.sub(r"(?i)^label[:_ ]\s*|[_ ]label$", "", name)
        for at, (name, cells) in enumerate(zip(header, cells_of(header, rows), strict=True))
        if at not in found.values() and (name.startswith(LABEL_PREFIX) or _share_of_labels(cells) > 0.5)
    }
    own = {at: name for at, name in named.items() if header_key(name) not in ("predicted", "prediction")}
    # Gold follows from the annotators' labels, and would count twice beside them.
    first_hand = {at: name for at, name in own.items() if header_key(name) != "gold"}
    return first_hand if first_hand or "label" in found else own


def cells_of(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Columns:
    return [[cell for row in rows if (cell := row[at].strip())] for at in range(len(header))]


def _column(header: Sequence[str], name: str) -> int:
    for names, wanted in (header, name), ([plain(cell) for cell in header], plain(name)):
        if wanted in names:
            return list(names).index(wanted)
    raise InputError(f"There is no column “{name}”. The columns are {', '.join(header)}.")


def _holds(field: str, cells: Sequence[str]) -> bool:
    cells = cells[:500]
    if field == "label":
        return _share_of_labels(cells) > 0.1
    if field == "split":
        return any(map(known_split, cells))
    if field == "turn":
        return sum(whole_number(cell) is not None for cell in cells) * 2 > len(cells)
    return field != "text" or any(char.isalpha() for cell in cells for char in cell)


def _share_of_labels(cells: Sequence[str]) -> float:
    cells = cells[:500]
    return sum(bool(known_sense(cell)) or '"labels":' in cell for cell in cells) / (len(cells) or 1)


def _offsets(rows: Sequence[Sequence[str]], found: Mapping[str, int]) -> bool:
    """Whether "start" counts characters rather than seconds."""
    filled = [row for row in rows if "start" in found and row[found["start"]].strip()][:200]
    starts = [(row, at) for row in filled if (at := whole_number(row[found["start"]])) is not None]
    if "text" not in found:
        return len(filled) <= 2 * len(starts)
    return len(filled) <= 2 * sum(
        any(abs(one.start - at) <= 2 for one in find_mentions(row[found["text"]], False))
        for row, at in starts
    )


def _by_content(found: dict[str, int], columns: Columns, field: str, chosen: Mapping[str, str]) -> None:
    """Text is the wordiest column. The speaker is the one whose few short names change most often."""
    if field in found or field in chosen:
        return
    scores = {}
    for at, cells in enumerate(columns):
        if at not in found.values() and cells and _holds("text", cells):
            if field == "text":
                scores[at] = sum(cell.count(" ") for cell in cells) / len(cells) - 1
            elif max(map(len, cells)) <= 40 and (len(cells) < 4 or len(set(cells)) < len(cells)):
                changes = sum(one != other for one, other in pairwise(cells))
                scores[at] = changes / len(set(cells)) * len(cells)  # an addressee is often left out
    if scores and max(scores.values()) > 0:
        found[field] = max(scores, key=scores.__getitem__)
