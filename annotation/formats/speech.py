"""What the readers of transcribed speech share."""

import math
import re
from collections.abc import Iterable, Sequence

from modeling.dialogue import Turn

UNKNOWN = "unknown"  # the speaker where the source names none
NO_WORDS = "The unit has no words"
NOT_A_SPEAKER = "The tier is not a speaker's"
NOT_SPEECH = re.compile(  # in the name of a tier
    r"(?i)(?<![a-z])(phone(me)?|syllable|tone|note|comment|translation|gloss|gesture|gaze|noise|event)s?(?![a-z])"
)
_REACH = 12  # characters that may lie between one token and the next

_PARTICLES = {"de", "del", "der", "den", "di", "da", "du", "la", "le", "van", "von", "bin", "al", "of", "the"}


def is_name(words: str) -> bool:
    """Like "bob_2", "Dr. B" or "Surname, Name (she/her)", and not like "So the thing is"."""
    parts = re.sub(r"\([^()]*\)", "", words).split()
    lower = [part for part in parts if part[0].islower() and part not in _PARTICLES]
    return (
        0 < len(parts) <= 8
        and (len(parts) <= 2 or len(lower) * 3 <= len(parts))
        and not set(words) & set("?!")
    )


def seconds(time: str | None) -> float | None:
    """From "62.5", "1:02.5" or "00:01:02,500". None for anything else."""
    try:
        parts = [float(part) for part in (time or "").replace(",", ".").split(":")]
    except ValueError:
        return None
    total = sum(part * 60**power for power, part in enumerate(reversed(parts[-3:])))
    return round(total, 6) if math.isfinite(total) else None


def by_time(turns: Iterable[Turn]) -> list[Turn]:
    """Speakers' turns merged by their start. One without a time stays behind the turn before it."""
    timed, clock = [], 0.0
    for turn in turns:
        clock = clock if turn.start_time is None else turn.start_time
        timed.append((clock, turn))
    return [turn for _, turn in sorted(timed, key=lambda pair: pair[0])]


def tidy(text: str) -> str:
    """Close the gaps that removing markup leaves. Empty if no word remains."""
    text = re.sub(r" (?=[,.?!;]+(?: |$))", "", " ".join(text.split()))
    text = re.sub(r",+(?=[,.?!])", "", text).lstrip(",.?!; ")
    return text if any(map(str.isalnum, text)) else ""


def align(text: str, tokens: Sequence[str]) -> list[tuple[int, int] | None]:
    """Where each token stands in the text, read left to right. None for one that is not close ahead."""
    spans: list[tuple[int, int] | None] = []
    lowered, at, missed = text.lower() if len(text.lower()) == len(text) else text, 0, 0
    for token in map(str.lower, tokens):
        wordlike = any(map(str.isalnum, token))
        reach = at + len(token) + (_REACH + missed if wordlike else 1)
        start = lowered.find(token, at, reach) if token else -1
        while start > at and wordlike and not _is_word(lowered, start, start + len(token)):
            start = lowered.find(token, start + 1, reach)
        if start < 0:
            spans.append(None)
            missed += len(token) + 1
        else:
            at, missed = start + len(token), 0
            spans.append((start, at))
    return spans


def _is_word(text: str, start: int, end: int) -> bool:
    """The "do" of "don't" and the "gon" of "gonna" count, though no space follows."""
    ends = not text[end : end + 1].isalnum() or text.startswith(("n't", "n’t", "na", "ta", "not"), end)
    return ends and not text[start - 1].isalnum()
