"""Mentions with the turns around them, for lists that people read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.db.models import Q

from annotation.bulk import unindexed
from annotation.models import Corpus, Utterance

BEFORE, AFTER = 2, 1  # turns
_AT_ONCE = 200  # SQLite limits the depth of an expression


@dataclass(frozen=True)
class Said:
    speaker: str
    text: str


@dataclass(frozen=True)
class Excerpt:
    conversation: int
    key: str  # the conversation's own id
    position: int
    speaker: str
    addressee: str
    text: str
    before: list[Said]
    after: list[Said]


def excerpts(corpus: Corpus, utterance_ids: Sequence[int]) -> dict[int, Excerpt]:
    found = {}
    for start in range(0, len(utterance_ids), _AT_ONCE):
        own = Utterance.objects.alias(home=unindexed("conversation__corpus"))
        own = own.filter(pk__in=utterance_ids[start : start + _AT_ONCE], home=corpus.pk)
        fields = "pk", "conversation", "conversation__key", "position", "speaker", "details", "text"
        rows = list(own.values_list(*fields))
        near = (Q(conversation=row[1], position__range=(row[3] - BEFORE, row[3] + AFTER)) for row in rows)
        around = Utterance.objects.filter(reduce(or_, near, Q(pk__in=[])))
        said: dict[int, dict[int, Said]] = defaultdict(dict)
        for conversation, position, speaker, text in around.values_list(
            "conversation", "position", "speaker", "text"
        ):
            said[conversation][position] = Said(speaker, text)
        for pk, conversation, key, position, speaker, details, text in rows:
            turns = said[conversation]
            before = [turns[i] for i in range(position - BEFORE, position) if i in turns]
            after = [turns[i] for i in range(position + 1, position + AFTER + 1) if i in turns]
            addressee = (details or {}).get("addressee", "")
            found[pk] = Excerpt(conversation, key, position, speaker, addressee, text, before, after)
    return found
