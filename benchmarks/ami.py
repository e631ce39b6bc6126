"""AMI's meetings that have "you" labels, with those labels as gold."""

from pathlib import Path

from annotation.formats.reader import read
from modeling.dialogue import Conversation
from modeling.you.study import with_gold


def labelled_meetings(folder: Path, acts: bool = True) -> list[Conversation]:
    """Without `acts`, the utterances are the transcribers' segments, as in meetings that have no acts."""
    layers = ("words", "youUsages", "dialogueActs" if acts else "segments")
    meetings = list(read(*(folder / layer for layer in layers)))
    for turn in (turn for meeting in meetings for turn in meeting.turns):
        senses = {label.start: label.label for label in turn.labels}
        for mention in turn.mentions:
            mention.gold = senses.get(mention.start)
    return with_gold(meetings)
