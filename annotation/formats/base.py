"""What a format is, and what its reader is handed."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from annotation.formats import limits
from annotation.formats.files import InputFile
from modeling.dialogue import Conversation

WHOLE_TURN = (0, 0)  # the span of an excerpt's label that is meant for the mentions of its turn
_EXAMPLES = 100


class Skip(Struct):
    file: str
    line: int | None
    reason: str
    detail: str = ""

    def __str__(self) -> str:
        return self.file + (f", line {self.line}" if self.line else "") + (self.detail and f": {self.detail}")


def skipped_lines(counts: Mapping[str, int], skips: Sequence[Skip], shown: int = 5) -> Iterator[str]:
    """For a terminal: each reason, with its first few places."""
    for reason, count in counts.items():
        yield f"Skipped {count:,}: {reason}."
        yield from [f"  {skip}" for skip in skips if skip.reason == reason][:shown]
        if count > shown:
            yield f"  and {count - shown:,} more"


class Excerpt(Conversation, kw_only=True):
    """Labelled turns that the corpus may hold already.

    They are looked for in the conversation of this id, by position and else by text. Where the corpus
    does not have them, they become a new conversation. A turn with a position needs no text.
    """

    positions: tuple[int, ...] = ()
    anonymous: bool = False  # the id is made up, so the whole corpus is searched for the text


@dataclass
class Reading:
    """One pass over the input: the user's choices, how far it has come, and what it has left out."""

    format: str = ""  # empty: recognise it from the content
    columns: Mapping[str, str] = field(default_factory=dict)  # a table's header for each field
    file: InputFile | None = None
    line: int | None = None
    formats: Counter[str] = field(default_factory=Counter)  # files read, by format
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    skips: list[Skip] = field(default_factory=list)  # the first hundred for each reason
    headers: list[str] = field(default_factory=list)  # of the first table
    guessed: dict[str, str] = field(default_factory=dict)  # the header used for each field in it
    doubtful: bool = False  # a file was left out that a second look would have taken
    _names: set[str] = field(default_factory=set)

    @property
    def place(self) -> tuple[str, int | None]:
        return self.file.name if self.file else "", self.line

    def enter(self, file: InputFile) -> InputFile:
        self.file, self.line = file, None
        return file

    def skip(self, reason: str, detail: str = "", place: tuple[str, int | None] | None = None) -> None:
        self.skipped[reason] += 1
        if self.skipped[reason] <= _EXAMPLES:
            self.skips.append(Skip(*(place or self.place), reason, detail))

    def name_after(self, file: InputFile) -> str:
        """An id for a file's one conversation: its name, with folders where another file has the same."""
        name = file.path.stem if file.path.stem not in self._names else file.name[-limits.NAME :]
        self._names.add(name)
        return name


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    recognise: Callable[[InputFile], bool]
    read: Callable[[InputFile, Reading], Iterator[Conversation]]
    vague: int = 0  # formats that fit many files are tried last
    # A second look at a file that nothing recognised. In a folder, beside files that were recognised,
    # it is more likely to be notes or metadata, and is left out.
    guess: Callable[[InputFile], bool] = lambda file: False


@dataclass(frozen=True)
class Bundle:
    """A format that spreads a conversation over several files, which are read together at the end."""

    name: str
    title: str
    recognise: Callable[[InputFile], bool]
    read: Callable[[Mapping[str, Callable[[], InputFile]], Reading], Iterator[Conversation]]
    vague: int = 0
    guess: Callable[[InputFile], bool] = lambda file: False
