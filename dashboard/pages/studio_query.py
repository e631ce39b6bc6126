"""The studio's pages keep their whole state in the address. This reads it."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest

from modeling.conversation.decoding import DECODER_TITLES, READ_BY, Decoding
from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.settings import parameters

LISTED = 200  # conversations in the picker at once


def whole_number(name: str, text: str | None) -> int | None:
    if not text or not text.strip():
        return None
    if not (text.strip().isdecimal() and len(text) < 19):
        raise InputError(f"{name} must be a whole number, not {text[:40]!r}.")
    return int(text)


def number_in(request: HttpRequest, name: str) -> int | None:
    return whole_number(name, request.GET.get(name))


def run_ids(request: HttpRequest) -> list[int]:
    return [pk for text in request.GET.getlist("run") if (pk := whole_number("run", text)) is not None]


def decoding_in(values: Mapping[str, Any]) -> Decoding:
    return Decoding.parse({name: values[name] for name in parameters(Decoding) if values.get(name)})


def decoding_fields(decoding: Decoding) -> dict[str, Any]:
    """For studio/decoding.html."""
    numbers = [
        (parameter, getattr(decoding, name), " ".join(READ_BY.get(name, DECODER_TITLES)))
        for name, parameter in parameters(Decoding).items()
        if name != "decoder"
    ]
    return {
        "decoder": decoding.decoder,
        "title": decoding.title,
        "titles": DECODER_TITLES,
        "numbers": numbers,
    }


def picker(held_out: Mapping[str, Conversation], key: str) -> dict[str, Any]:
    """For studio/picker.html: the neighbours of the chosen test conversation."""
    keys = list(held_out)
    place = keys.index(key)
    start = max(0, min(place - LISTED // 2, len(keys) - LISTED))
    return {
        "key": key,
        "number": place + 1,
        "count": len(keys),
        "options": [held_out[each] for each in keys[start : start + LISTED]],
        "previous": keys[place - 1],
        "next": keys[(place + 1) % len(keys)],
    }
