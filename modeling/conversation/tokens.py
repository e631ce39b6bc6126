"""The Twitter tokenizer: lower case, with emoticons and addresses kept whole."""

from collections.abc import Callable
from functools import cache, lru_cache

# The tokenizer's patterns take quadratic time on a long run without spaces.
LONGEST_RUN = 500


def tokenize(text: str) -> list[str]:
    # Text repeats itself between spaces, so remembering those runs spares nine tenths of the work.
    return [token for run in text.split() for token in _tokenize_run(run)]


@lru_cache(maxsize=1 << 18)
def _tokenize_run(run: str) -> tuple[str, ...]:
    if run.isascii() and run.isalpha():
        return (run.lower(),)
    run = run.replace("’", "'")
    pieces = (run[start : start + LONGEST_RUN] for start in range(0, len(run), LONGEST_RUN))
    return tuple(token for piece in pieces for token in _tweet_tokenizer()(piece))


@cache
def _tweet_tokenizer() -> Callable[[str], list[str]]:
    from nltk.tokenize import TweetTokenizer

    return TweetTokenizer(preserve_case=False, match_phone_numbers=False).tokenize
