"""The ways in which people and tools write a class, a split, a number or an utterance."""

import re

from modeling.dialogue import SENSES, SPLITS, Sense, Split
from modeling.errors import InputError

_SENSES: dict[str, Sense] = {
    **{sense: sense for sense in SENSES},
    **{"gen": "generic", "sg": "singular", "sing": "singular", "pl": "plural", "plur": "plural"},
    **{"referential singular": "singular", "referential plural": "plural", "reported speech": "reported"},
    **{"reported referential": "reported", "discourse marker": "discourse"},
}
_SPLITS: dict[str, Split] = {
    **{split: split for split in SPLITS},
    **{"training": "train", "testing": "test", "development": "dev"},
    **{"val": "dev", "valid": "dev", "validation": "dev"},
}
_AS_TYPED = str.maketrans("‘’“”\xa0", "''\"\" ")


def plain(text: str) -> str:
    """Lower case, with single spaces for whatever stands between words."""
    return " ".join("".join(char if char.isalnum() else " " for char in text.lower()).split())


def comparable(text: str) -> str:
    """Without the changes that a word processor or a spreadsheet makes to an utterance unasked."""
    return (text if text.isascii() else text.translate(_AS_TYPED)).strip()


def whole_number(text: str) -> int | None:
    """From "12", or from "12.0" as a column with gaps comes out of pandas."""
    match = re.fullmatch(r"\s*(\d{1,9})([.,]0{1,2})?\s*", text)
    return int(match[1]) if match else None


def known_sense(text: str) -> Sense | None:
    return _SENSES.get(text) or _SENSES.get(plain(text))


def sense_of(text: str) -> Sense:
    if sense := known_sense(text):
        return sense
    raise InputError(f"“{text[:40]}” is not a label. The labels are {', '.join(SENSES)}.")


def known_split(text: str) -> Split | None:
    return _SPLITS.get(text) or _SPLITS.get(plain(text))


def split_of(text: str) -> Split | None:
    if (split := known_split(text)) or not text.strip():
        return split
    raise InputError(f"“{text[:40]}” is not a split. The splits are {', '.join(SPLITS)}.")
