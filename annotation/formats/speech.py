"""What the readers of transcribed speech share."""

from collections.abc import Iterable

from modeling.dialogue import Turn


def by_time(turns: Iterable[Turn]) -> list[Turn]:
    """Speakers' turns merged by their start. One without a time stays behind the turn before it."""
    timed, clock = [], 0.0
    for turn in turns:
        clock = clock if turn.start_time is None else turn.start_time
        timed.append((clock, turn))
    return [turn for _, turn in sorted(timed, key=lambda pair: pair[0])]
