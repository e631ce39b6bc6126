"""Where an utterance or a mention lies in its recording, in seconds."""

from collections.abc import Iterable

from modeling.dialogue import Mention, Turn, Word

Times = tuple[float, float]


def utterance_times(turn: Turn) -> Times | None:
    return _cover([turn]) or _cover(turn.words)


def mention_times(turn: Turn, mention: Mention) -> Times | None:
    return _cover(word for word in turn.words if word.start < mention.end and word.end > mention.start)


def _cover(parts: Iterable[Turn | Word]) -> Times | None:
    spans = [
        (part.start_time, part.end_time)
        for part in parts
        if part.start_time is not None and part.end_time is not None and 0 <= part.start_time < part.end_time
    ]
    return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None
