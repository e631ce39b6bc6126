"""The role word table of a stored corpus. It needs no model."""

import math
from collections import Counter
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db.models.functions import Mod

from annotation.models import Corpus, Utterance
from dashboard.tables import Table
from modeling.conversation.role_words import count_words, role_words, usual_minimum
from modeling.errors import InputError

MOST_UTTERANCES = 200_000  # counted while a page waits; common words need no more
MOST_ROLES = 12
MOST_WORDS = 200


def role_table(corpus: Corpus, min_count: int | None = None, top: int | None = None) -> dict[str, Any]:
    """`every` is n where only every nth conversation was counted."""
    top = 15 if top is None else top
    if not 1 <= top <= MOST_WORDS:
        raise InputError(f"The number of words must be from 1 to {MOST_WORDS}.")
    every = max(1, math.ceil(corpus.utterance_count / MOST_UTTERANCES))
    counts = _counts(corpus, corpus.created_at, corpus.utterance_count, every)
    min_count = min_count or usual_minimum(counts)
    everyone = Counter[str]()
    for tokens in counts.values():
        everyone.update(tokens)
    largest = sorted(counts, key=lambda role: -counts[role].total())[:MOST_ROLES]
    roles = [
        {
            "role": role,
            "tokens": counts[role].total(),
            "words": role_words(counts[role], everyone, min_count, top),
        }
        for role in sorted(largest)
    ]
    return {"min_count": min_count, "top": top, "every": every, "roles": roles}


def as_table(found: dict[str, Any]) -> Table:
    """In the paper's layout."""
    rows = [
        [each["role"].capitalize(), ", ".join(word.word for word in each["words"])] for each in found["roles"]
    ]
    note = f"By p(word | role) / p(word | other roles), of words counted {found['min_count']:,}+ times."
    return Table("Role words", ["Role", "Words"], rows, note)


def table_named(found: dict[str, Any], name: str) -> Table:
    if name not in ("words", "counts"):
        raise InputError(f"There is no table {name[:40]!r}. The tables are: words, counts.")
    return as_table(found) if name == "words" else _counts_table(found)


def _counts_table(found: dict[str, Any]) -> Table:
    rows = [[each["role"], *word] for each in found["roles"] for word in each["words"]]
    return Table("Role word counts", ["Role", "Word", "Ratio", "By the role", "By the others"], rows)


@lru_cache(maxsize=4)
def _counts(corpus: Corpus, created_at: datetime, utterances: int, every: int) -> dict[str, Counter[str]]:
    """Text is immutable and only ever added, so the number of utterances tells when to count again."""
    chosen = corpus.conversations.alias(remainder=Mod("pk", every)).filter(remainder=0)
    return count_words(
        Utterance.objects.filter(conversation__in=chosen).values_list("role", "text").iterator()
    )
