"""A corpus of any size: real conversations repeated under new ids, with made-up labels."""

import random
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import msgspec

from modeling.dialogue import SENSES
from modeling.you.forms import find_mentions

LABELLED = 0.065  # of mentions. With three annotators, about 100,000 labels in 240,000 conversations.
_SHARES = (20, 60, 8, 2, 4, 6)  # of SENSES
_CARE = 0.85  # how often an annotator gives the mention's own sense


def write(source: Path, size: int, path: Path, labelled: float = LABELLED) -> None:
    """One source's labels come with the file; `furnishing` adds those of accounts."""
    pick = random.Random(0)
    with path.open("wb") as file:
        for conversation in islice(_repeated(source), size):
            for turn in conversation["turns"]:
                turn["labels"] = [
                    {"start": one.start, "end": one.end, "annotator": "source", "label": any_sense(pick)}
                    for one in find_mentions(turn["text"], spoken=False)
                    if pick.random() < labelled
                ]
            file.write(msgspec.json.encode(conversation) + b"\n")


def any_sense(pick: random.Random) -> str:
    return pick.choices(SENSES, _SHARES)[0]


def mostly(sense: str, pick: random.Random) -> str:
    return sense if pick.random() < _CARE else any_sense(pick)


def _repeated(source: Path) -> Iterator[dict]:
    """Each copy has a word of its own, so that it is no duplicate. Any part has the splits of the whole."""
    lines = source.read_bytes().splitlines()
    random.Random(0).shuffle(lines)
    for copy in count():
        for number, line in enumerate(lines):
            conversation = msgspec.json.decode(line)
            conversation["id"] = f"{conversation.get('id', number)}/{copy}"
            conversation["turns"][0]["text"] += f" copy{copy}"
            yield conversation
