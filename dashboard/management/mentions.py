"""What the commands that list mentions share."""

from argparse import ArgumentTypeError
from collections.abc import Mapping
from typing import Any


def bracketed(text: str, mention: Mapping[str, Any]) -> str:
    start, end = mention["start"], mention["end"]
    return f"{text[:start]}[{text[start:end]}]{text[end:]}"


def probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"{text} is not from 0 to 1")
    return float(text)
