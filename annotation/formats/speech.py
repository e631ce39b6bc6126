"""What the readers of transcribed speech share."""

import math
from collections.abc import Iterable

from modeling.dialogue import Turn

# A name of up to six words, as in "Dr. B", "Speaker 2", "Surname, Name (Lab)". It is no sentence.
SPEAKER = r"(?P<speaker>[^\W_][^\s:：?!\"{}<>;]{0,40}(?: [^\s:：?!\"{}<>;]{1,30}){0,5}?)"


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
