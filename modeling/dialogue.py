"""Conversations as plain records: what readers yield, snapshots hold and models learn from.

The field names are the keys of the exchange format. Offsets count code points.
"""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

Sense = Literal["generic", "singular", "plural", "reported", "ambiguous", "discourse"]
Split = Literal["train", "dev", "test"]

SENSES: tuple[Sense, ...] = get_args(Sense)
SPLITS: tuple[Split, ...] = get_args(Split)
POSTER, RESPONDER = "poster", "responder"

# The paper's two-way task; it leaves out the other senses.
TWO_WAY = {"generic": "generic", "singular": "referential", "plural": "referential"}


class Label(Struct, omit_defaults=True, gc=False):
    """One judgement of one mention. Of an annotator's labels for a mention, the last counts."""

    start: int
    end: int
    annotator: str
    label: Sense | None  # None withdraws the annotator's earlier label
    unsure: bool = False
    note: str = ""
    adjudication: bool = False
    assisted: bool = False  # given with a model's suggestion in view
    by_model: bool = False  # the annotator is a model
    time: datetime | None = None


class Prosody(Struct, omit_defaults=True, gc=False):
    """Mean pitch (Hz), mean intensity (dB) and duration (ms) of a mention and of its utterance."""

    word_pitch: float | None = None
    word_intensity: float | None = None
    word_duration: float | None = None
    utterance_pitch: float | None = None
    utterance_intensity: float | None = None
    utterance_duration: float | None = None


class Mention(Struct, omit_defaults=True, gc=False):
    """One you-form in a turn's text."""

    start: int
    end: int
    marker: bool = False  # "you know" as a discourse marker
    gold: Sense | None = None
    id: int | None = None  # its row, when it comes from the database
    prosody: Prosody | None = None  # measured when audio is attached


class Word(Struct, omit_defaults=True, gc=False):
    """What the source says about one word: its Penn tag, its time in seconds, or both."""

    start: int
    end: int
    pos: str = ""
    start_time: float | None = None
    end_time: float | None = None


class Turn(Struct, omit_defaults=True, gc=False):
    speaker: str
    text: str
    role: str = ""
    act: str = ""
    raw_act: str = ""  # the source's own tag, where `act` is a cluster of several
    addressee: str = ""
    start_time: float | None = None  # seconds into the recording
    end_time: float | None = None
    sent: str = ""  # when a chat message was sent, as the source wrote it
    words: tuple[Word, ...] = ()
    mentions: tuple[Mention, ...] = ()
    labels: tuple[Label, ...] = ()
    distractors: tuple[str, ...] = ()  # wrong replies that the source supplies for ranking this turn


class Conversation(Struct, omit_defaults=True, kw_only=True, gc=False):
    id: str = ""
    split: Split | None = None
    group: str = ""  # conversations that share speakers or a day, and so must share a fold
    tagset: str = ""  # whose dialogue acts these are: "ami", "swda", "mrda"
    spoken: bool = False  # "u" and "ur" are mentions in typed chat only
    turns: list[Turn]


def assign_roles(conversation: Conversation) -> None:
    """Give every turn a role: the one its speaker has elsewhere, else Poster for whoever opens."""
    turns = conversation.turns
    given = {turn.speaker: turn.role for turn in reversed(turns) if turn.role}
    for turn in turns:
        if not turn.role:
            opens = turn.speaker == turns[0].speaker
            turn.role = given.get(turn.speaker, POSTER if opens else RESPONDER)
