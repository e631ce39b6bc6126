"""Labels as other tools write them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from annotation.formats.base import WHOLE_TURN, Excerpt, Reading
from annotation.formats.checks import digest, mention_at
from annotation.formats.files import InputFile
from annotation.formats.spelling import known_sense
from modeling.dialogue import Label, Mention, Turn
from modeling.you.forms import find_mentions

TaskReader = Callable[[InputFile, Reading], Iterator[Excerpt]]


def label(
    name: object, span: tuple[int, int], annotator: str, text: str, reading: Reading
) -> Iterator[Label]:
    """Nothing, and a line in the report, for a class that is not ours."""
    if sense := known_sense(str(name)):
        yield Label(*_in_code_points(text, int(span[0]), int(span[1])), annotator, sense)
    else:
        reading.skip("The label is not one of the six classes", str(name)[:60])


def label_cell(
    cell: str, span: tuple[int, int], annotator: str, text: str, reading: Reading
) -> Iterator[Label]:
    """A class, or the list of spans that Label Studio puts in one cell of its CSV."""
    if cell.startswith("[{"):
        for marked in msgspec.json.decode(cell):
            for name in marked["labels"]:
                yield from label(name, (marked["start"], marked["end"]), annotator, text, reading)
    elif cell:
        yield from label(cell, span, annotator, text, reading)


def label_studio_user(user: object) -> str:
    """The plain exports give only a user's number."""
    name = str((user.get("email") or user.get("id") if isinstance(user, dict) else user) or "")
    return f"Label Studio user {name}".strip() if name.isdecimal() or not name else name


def excerpt(turns: list[Turn], data: Mapping[str, Any], task: object) -> Excerpt:
    """A task's `conversation` and `turn` (from 1) say where in the corpus it belongs, if it has them."""
    found = Excerpt(turns=turns)
    key = data.get("conversation", data.get("conversation_id"))
    if isinstance(key, str | int) and (len(turns) > 1 or str(data.get("turn")).isdecimal()):
        found.id = str(key)
        found.positions = (int(data["turn"]) - 1,) if len(turns) == 1 else ()
    else:
        found.id, found.anonymous = f"{task or 'task'}-{digest(found)[:8]}", True
    return found


def gathering(tasks: TaskReader) -> TaskReader:
    """A reader that puts together the tasks that are turns of one conversation."""
    return lambda file, reading: _gathered(tasks(file, reading))


def _gathered(excerpts: Iterable[Excerpt]) -> Iterator[Excerpt]:
    conversations: dict[str, dict[int, Turn]] = {}
    for found in excerpts:
        if not found.positions:
            yield found
            continue
        turn = conversations.setdefault(found.id, {}).setdefault(found.positions[0], found.turns[0])
        if turn is not found.turns[0]:
            turn.labels += found.turns[0].labels
    for key, turns in conversations.items():
        yield Excerpt(id=key, positions=tuple(sorted(turns)), turns=[turns[at] for at in sorted(turns)])


def on_mentions(
    mentions: Sequence[Mention], labels: Sequence[Label]
) -> Iterator[tuple[Mention | None, Label]]:
    """Each label on the mention that it means, or None.

    Labels with no span go to the mentions in order where an annotator gave one for each. A single one
    goes to them all, but for fillers ("you know") unless it calls them that.
    """
    spanless = Counter(one.annotator for one in labels if (one.start, one.end) == WHOLE_TURN)
    done: Counter[str] = Counter()
    for one in labels:
        if (one.start, one.end) != WHOLE_TURN:
            meant = [mention_at(mentions, one.start, one.end)]
        elif spanless[one.annotator] == len(mentions):
            meant = [mentions[done[one.annotator]]]
            done[one.annotator] += 1
        elif spanless[one.annotator] == 1 or len(mentions) == 1:
            meant = [mention for mention in mentions if mention.marker == (one.label == "discourse")]
            meant = meant or [*mentions]
        else:
            meant = []
        for mention in meant or [None]:
            yield (
                mention,
                msgspec.structs.replace(one, start=mention.start, end=mention.end) if mention else one,
            )


def _in_code_points(text: str, start: int, end: int) -> tuple[int, int]:
    """Tools that run in a browser may count an emoji as two characters."""
    if text.isascii() or any((one.start, one.end) == (start, end) for one in find_mentions(text, False)):
        return start, end
    units = text.encode("utf-16-le")
    first, last = (len(units[: 2 * offset].decode("utf-16-le", "ignore")) for offset in (start, end))
    starts = {one.start for one in find_mentions(text, False)}
    return (first, last) if first in starts and start not in starts else (start, end)
