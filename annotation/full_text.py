"""What a user types into the search box, as a query of the index that migration 0002 makes.

Every word must occur. "Words in quotes" must follow each other, and a word ending in * may go on.
"""

import re
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import QuerySet

from annotation.models import Utterance

_TERM = re.compile(r'["“”]([^"“”]+)["“”](\*?)|([^\s"“”]+)')
_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u9fff]")  # scripts in which the index cannot tell words apart
_GLANCE = "strpos(lower(text), lower(%s)) <> 0"  # unlike LIKE, it leaves the planner's estimates alone


class Term(NamedTuple):
    written: str
    words: list[str]  # none where it must be looked for as it is written, like ":)"
    prefix: bool


def terms_of(query: str) -> list[Term]:
    found = [
        (phrase or word, bool(star) or word.endswith("*")) for phrase, star, word in _TERM.findall(query)
    ]
    return [
        Term(text, [] if _UNSPACED.search(text) else _WORD.findall(text), prefix) for text, prefix in found
    ]


def pattern_of(query: str) -> re.Pattern[str] | None:
    """Matches what the query finds, for highlighting."""
    patterns = [
        r"(?<![^\W_])" + r"[\W_]+".join(words) + (r"\w*" if prefix else r"(?![^\W_])")
        if words
        else re.escape(text)
        for text, words, prefix in terms_of(query)
    ]
    return re.compile(f"({'|'.join(patterns)})", re.IGNORECASE) if patterns else None


def narrow(rows: QuerySet, query: str, ids: tuple[int, int]) -> QuerySet:
    """`rows` are utterances or mentions in reading order, and `ids` bounds the utterances."""
    terms, whole = terms_of(query), rows.model is Utterance
    for term in terms:
        if not term.words:
            rows = rows.filter(**{"text__contains" if whole else "utterance__text__contains": term.written})
    if not (indexed := [term for term in terms if term.words]):
        return rows
    if connection.vendor == "sqlite":
        match = " ".join(f'"{" ".join(term.words)}"' + "*" * term.prefix for term in indexed)
        key = "annotation_utterance.id" if whole else "annotation_mention.utterance_id"
        # "+" makes the index lead the join. Read in its own order, a page stops at its last row.
        where = ["annotation_search MATCH %s", "annotation_search.rowid BETWEEN %s AND %s"]
        where.append(f"+annotation_search.rowid = {key}")
        # An utterance's mentions come from their index by offset; asking for that order would sort them all.
        order = ["annotation_search.rowid"]
        return rows.extra(tables=["annotation_search"], where=where, params=[match, *ids], order_by=order)
    match = " & ".join(
        " <-> ".join(f"'{word}'" for word in term.words) + ":*" * term.prefix for term in indexed
    )
    # Reading in order, PostgreSQL splits each text into words anew. A glance first spares most of that.
    glances = [max(term.words, key=len) for term in indexed]
    condition: dict[str, Any] = {
        "where": ["annotation_words(text) @@ to_tsquery('simple', %s)", *[_GLANCE] * len(glances)],
        "params": [match, *glances],
    }
    if whole:
        return rows.extra(**condition)
    return rows.filter(utterance__in=Utterance.objects.extra(**condition)).order_by("utterance", "start")
