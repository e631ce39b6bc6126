"""Penn Treebank tokens and their parts of speech."""

import re
from functools import cache
from typing import Any

from modeling.dialogue import Turn

# As in the Treebank, "don't" is do + n't and "you're" is you + 're.
_TOKEN = re.compile(r"\w+(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|y'all\b|\w+|[^\w\s]", re.IGNORECASE)
_IN_FULL = {"u": "you", "ur": "your"}


def cased_tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


def tokens(text: str) -> list[str]:
    """Lower-cased, with "u" and "ur" spelt out so that speech and chat share features."""
    return [_IN_FULL.get(token, token) for token in cased_tokens(text.lower())]


def has_pos(turn: Turn) -> bool:
    return any(word.pos for word in turn.words)


def tagged(turn: Turn) -> list[tuple[str, str]]:
    """Lower-cased tokens with Penn tags: the corpus's own where it has them, else the tagger's."""
    if has_pos(turn):
        return [(turn.text[word.start : word.end].lower(), word.pos) for word in turn.words if word.pos]
    words = [_IN_FULL.get(token, token) for token in cased_tokens(turn.text)]
    return [(word.lower(), tag) for word, tag in _tagger().find_tags(words)]


@cache
def _tagger() -> Any:
    # Brill's lexicon, which TextBlob installs with itself.
    from textblob.en import parser

    return parser
