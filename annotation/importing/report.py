from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from annotation.formats.base import Skip
from modeling.dialogue import Conversation


class Report(Struct):
    """What an import added and what it left out. It is stored with its batch."""

    corpus: int
    conversations: int = 0
    utterances: int = 0
    mentions: int = 0
    labels: int = 0
    sources: list[str] = []
    formats: dict[str, int] = {}  # files read, by format
    skipped: dict[str, int] = {}  # by reason
    skips: list[Skip] = []  # the first hundred for each reason
    duplicated: int = 0  # conversations of the corpus that now have a copy in another split
    version: int = 1

    @property
    def added(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in ("conversations", "utterances", "mentions", "labels")}

    @property
    def summary(self) -> str:
        counts = [f"{count:,} {name[:-1] if count == 1 else name}" for name, count in self.added.items()]
        return (
            f"Added {', '.join(counts[:-1])} and {counts[-1]}."
            if any(self.added.values())
            else "Added nothing."
        )


class Tally:
    """The counts behind a corpus's charts, kept up so that showing them reads no utterance."""

    def __init__(self, stored: dict[str, dict[str, int]]) -> None:
        self.counts = defaultdict(Counter, {name: Counter(counts) for name, counts in stored.items()})

    def add(self, conversations: Sequence[Conversation]) -> None:
        sizes = [len(conversation.turns) for conversation in conversations]
        turns = [turn for conversation in conversations for turn in conversation.turns]
        for name, lengths in ("turns", sizes), ("words", [len(turn.text.split()) for turn in turns]):
            for length, count in Counter(lengths).items():
                self.counts[name][str(_two_digits(length))] += count
        self.counts["roles"].update([turn.role for turn in turns])
        self.counts["acts"].update([turn.act for turn in turns if turn.act])


def _two_digits(length: int) -> int:
    """Rounded down, which keeps the tally small."""
    return length - length % 10 ** max(0, len(str(length)) - 2)
