"""Stored conversations as the records of `modeling.dialogue`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotation import models
from modeling.dialogue import Conversation, Label, Mention, Prosody, Turn, Word

_PAGE = 1000  # conversations
_CHUNK = 5000  # utterances


class Details(msgspec.Struct, omit_defaults=True, gc=False):
    """The fields of a turn that have no column of their own."""

    raw_act: str = ""
    addressee: str = ""
    start_time: float | None = None
    end_time: float | None = None
    sent: str = ""
    words: tuple[Word, ...] = ()
    distractors: tuple[str, ...] = ()


_encode, _decode = msgspec.json.Encoder().encode, msgspec.json.Decoder(Details).decode


def details_of(turn: Turn) -> str | None:
    details = _encode(msgspec.convert(turn, Details, from_attributes=True))
    return None if details == b"{}" else details.decode()


def turn_of(utterance: models.Utterance) -> Turn:
    """Without its mentions and labels."""
    details = utterance.details and _encode(utterance.details)
    return _turn(utterance.speaker, utterance.text, utterance.role, utterance.act, details)


def conversations(
    corpus: models.Corpus, only: QuerySet[models.Conversation] | None = None, *, labels: bool = False
) -> Iterator[Conversation]:
    """In the order of import, a few at a time. Mentions carry their id and gold."""
    # Fixed now, so that an import revealed along the way is left out as a whole.
    batches = list(corpus.batches.filter(visible=True).values_list("pk", flat=True))
    chosen = (corpus.conversations.all() if only is None else only.filter(corpus=corpus)).order_by("pk")
    chosen = chosen.filter(
        pk__lte=corpus.conversations.order_by("pk").values_list("pk", flat=True).last() or 0
    )
    rows = chosen.values_list("pk", "utterance_count", "key", "split", "group", "tagset", "spoken")
    last = 0
    while page := list(rows.filter(pk__gt=last)[:_PAGE]):
        last, start, size = page[-1][0], 0, 0
        for end, row in enumerate(page, 1):
            size += row[1]
            if size >= _CHUNK or end == len(page):
                yield from _load(page[start:end], batches if labels else None)
                start, size = end, 0


def _load(rows: Sequence[tuple[Any, ...]], batches: list[int] | None) -> Iterator[Conversation]:
    ids = [row[0] for row in rows]
    by_conversation, turns = defaultdict(list), {}
    utterances = models.Utterance.objects.filter(conversation__in=ids).order_by("conversation", "position")
    fields = "pk", "conversation", "speaker", "text", "role", "act", Cast("details", TextField())
    for pk, conversation, speaker, text, role, act, details in utterances.values_list(*fields):
        turns[pk] = turn = _turn(speaker, text, role, act, details)
        by_conversation[conversation].append(turn)
    mentions = models.Mention._base_manager.filter(conversation__in=ids).order_by("pk")
    spans = {}
    found: Any = mentions.values_list("pk", "utterance", "start", "end", "marker", "gold", "prosody")
    for pk, utterance, start, end, marker, gold, prosody in found:
        prosody = None if prosody is None else msgspec.convert(prosody, Prosody)
        turns[utterance].mentions += (Mention(start, end, marker, gold or None, pk, prosody),)
        spans[pk] = turns[utterance], start, end
    if batches is not None:
        _add_labels(ids, spans, {None, *batches})
    for pk, _, key, split, group, tagset, spoken in rows:
        yield Conversation(
            id=key, split=split or None, group=group, tagset=tagset, spoken=spoken, turns=by_conversation[pk]
        )


def _add_labels(ids: list[int], spans: dict[int, tuple[Turn, int, int]], batches: set[int | None]) -> None:
    labels = models.Label._base_manager.filter(mention__conversation__in=ids).order_by("mention", "pk")
    rows: Any = labels.values_list(
        *("batch", "mention", "annotator__name", "sense", "unsure", "note"),
        *("adjudication", "assisted", "annotator__is_model", "created_at"),
    )
    for batch, mention, annotator, sense, *rest in rows:
        if batch in batches:
            turn, start, end = spans[mention]
            turn.labels += (Label(start, end, annotator, sense or None, *rest),)


def _turn(speaker: str, text: str, role: str, act: str, details: str | bytes | None) -> Turn:
    if not details:
        return Turn(speaker, text, role, act)
    return Turn(speaker, text, role, act, **msgspec.structs.asdict(_decode(details)))
