"""Finding, among what a corpus holds, the conversations and mentions that an import speaks of."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from annotation import models
from annotation.formats.base import Excerpt, Reading
from annotation.formats.checks import digest
from annotation.formats.foreign_labels import on_mentions
from annotation.formats.spelling import comparable
from annotation.importing.labels import Place
from modeling.dialogue import Conversation, Label, Mention, Turn

Placed = tuple[Conversation, Place]
Wanted = tuple[int, int | None, Turn, Place]  # a turn with labels, after its conversation's id and position

_NONE = "The corpus has no such utterance with a you-form"
_SEVERAL = "The text fits several utterances, so its conversation and turn are needed"


class Matcher:
    def __init__(self, batch: models.Batch, reading: Reading) -> None:
        self.batch, self.reading = batch, reading
        self.conversations = models.Conversation._base_manager.filter(corpus=batch.corpus)

    def divide(self, chunk: Sequence[Placed]) -> tuple[list[Conversation], list[Placed]]:
        """The conversations to store, and those that can at most bring new labels."""
        keys = {conversation.id for conversation, _ in chunk}
        taken = set(self.conversations.filter(key__in=keys).values_list("key", flat=True))
        new, known = [], []
        for conversation, place in chunk:
            loose = isinstance(conversation, Excerpt)
            if conversation.id in taken or self._known_text(conversation):
                known.append((conversation, place))
            elif loose and not any(turn.text for turn in conversation.turns):
                self.reading.skip("The corpus has no conversation with this id", conversation.id, place)
            else:
                taken.add(conversation.id)
                new.append(conversation)
                for turn in conversation.turns if loose else ():
                    turn.labels = tuple(label for _, label in self._on(turn.mentions, turn.labels, place))
        return new, known

    def labels_of(self, known: Sequence[Placed]) -> list[tuple[int, Label, Place]]:
        """Their labels, each with the id of its mention."""
        rows = self.conversations.filter(key__in={conversation.id for conversation, _ in known})
        stored = {key: (pk, said) for key, pk, said in rows.values_list("key", "pk", "digest")}
        wanted = [one for found, place in known for one in self._wanted(found, stored.get(found.id), place)]
        turns = _turns_with_mentions({conversation for conversation, *_ in wanted})
        labels = []
        for conversation, position, turn, place in wanted:
            at_position = turns[conversation].get(position)
            if at_position and comparable(turn.text) in ("", comparable(at_position.text)):
                fitting = [at_position]
            else:
                fitting = [
                    one
                    for one in turns[conversation].values()
                    if comparable(one.text) == comparable(turn.text)
                ]
            if len(fitting) != 1:
                self.reading.skip(_SEVERAL if fitting else _NONE, turn.text[:60], place)
                continue
            found = self._on(fitting[0].mentions, turn.labels, place)
            labels += [(mention.id or 0, label, place) for mention, label in found]
        return labels

    def _wanted(self, found: Conversation, stored: tuple[int, str] | None, place: Place) -> Iterator[Wanted]:
        labelled = [(position, turn) for position, turn in enumerate(found.turns) if turn.labels]
        if stored and stored[1] == digest(found):
            if not labelled or not isinstance(found, Excerpt):
                self.reading.skip("The corpus has this conversation already", found.id, place)
            yield from ((stored[0], position, turn, place) for position, turn in labelled)
        elif stored and isinstance(found, Excerpt) and not self._known_text(found):
            for position, turn in labelled:
                yield stored[0], found.positions[position] if found.positions else None, turn, place
        elif isinstance(found, Excerpt):
            for _, turn in labelled:
                if home := self._homes.get(hash(comparable(turn.text))):
                    yield home, None, turn, place
                else:
                    self.reading.skip(_NONE if home is None else _SEVERAL, turn.text[:60], place)
        else:
            self.reading.skip("The corpus has other text under this id, and keeps it", found.id, place)

    def _known_text(self, found: Conversation) -> bool:
        """Whether the corpus has most of the turns with mentions of an excerpt that has no id."""
        if not (isinstance(found, Excerpt) and found.anonymous):
            return False
        there = [hash(comparable(turn.text)) in self._homes for turn in found.turns if turn.mentions]
        return sum(there) * 2 > len(there)

    @cached_property
    def _homes(self) -> dict[int, int]:
        """For each text with a mention, its conversation before this import; 0 if it is in several."""
        homes: dict[int, int] = {}
        rows = models.Mention.objects.filter(corpus=self.batch.corpus)
        for text, conversation in rows.values_list("utterance__text", "conversation").iterator():
            if homes.setdefault(key := hash(comparable(text)), conversation) != conversation:
                homes[key] = 0
        return homes

    def _on(
        self, mentions: Sequence[Mention], labels: Sequence[Label], place: Place
    ) -> Iterator[tuple[Mention, Label]]:
        for mention, label in on_mentions(mentions, labels):
            if mention:
                yield mention, label
            else:
                self.reading.skip("The label does not mark exactly one you-form", label.annotator, place)


def _turns_with_mentions(conversations: set[int]) -> dict[int, dict[int | None, Turn]]:
    turns: dict[int, dict[int | None, Turn]] = defaultdict(dict)
    rows = models.Mention._base_manager.filter(conversation__in=conversations).order_by("pk")
    fields = "conversation", "utterance__position", "utterance__text", "start", "end", "marker", "pk"
    for conversation, position, text, start, end, marker, pk in rows.values_list(*fields):
        turns[conversation].setdefault(position, Turn("", text)).mentions += (
            Mention(start, end, marker, id=pk),
        )
    return turns
