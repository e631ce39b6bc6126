"""Finding, among what a corpus holds, the conversations and mentions that an import speaks of."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from annotation import models
from annotation.formats.base import Excerpt, Reading
from annotation.formats.checks import digest, mention_at
from annotation.importing.labels import Place
from modeling.dialogue import Conversation, Label, Mention, Turn

Placed = tuple[Conversation, Place]
Spot = tuple[int, int]  # a conversation's id and a position in it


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
            if conversation.id in taken or self._by_text(conversation):
                known.append((conversation, place))
            elif isinstance(conversation, Excerpt) and not all(turn.text for turn in conversation.turns):
                self.reading.skip("The corpus has no conversation with this id", conversation.id, place)
            else:
                taken.add(conversation.id)
                new.append(conversation)
                for turn in conversation.turns if isinstance(conversation, Excerpt) else ():
                    turn.labels = tuple(label for _, label in self._on(turn.mentions, turn.labels, place))
        return new, known

    def labels_of(self, known: Sequence[Placed]) -> list[tuple[int, Label, Place]]:
        """Their labels, each with the id of its mention."""
        rows = self.conversations.filter(key__in={conversation.id for conversation, _ in known})
        stored = {key: (pk, said) for key, pk, said in rows.values_list("key", "pk", "digest")}
        wanted = [
            (spot, turn, place)
            for conversation, place in known
            for spot, turn in self._spots(conversation, stored.get(conversation.id), place)
            if turn.labels
        ]
        texts, mentions = self._utterances({spot[0] for spot, _, _ in wanted})
        labels = []
        for spot, turn, place in wanted:
            if spot not in texts:
                self.reading.skip("The corpus has no you-form in this turn", f"turn {spot[1] + 1}", place)
            elif turn.text and turn.text != texts[spot]:
                self.reading.skip("The corpus has other text in this turn", f"turn {spot[1] + 1}", place)
            else:
                labels += [(pk, label, place) for pk, label in self._on(mentions[spot], turn.labels, place)]
        return labels

    def _spots(
        self, conversation: Conversation, stored: tuple[int, str] | None, place: Place
    ) -> Iterator[tuple[Spot, Turn]]:
        if stored and isinstance(conversation, Excerpt) and conversation.positions:
            spots = [(stored[0], position) for position in conversation.positions]
            yield from zip(spots, conversation.turns, strict=True)
        elif stored and stored[1] == digest(conversation):
            if not isinstance(conversation, Excerpt):
                self.reading.skip("The corpus has this conversation already", conversation.id, place)
            yield from (((stored[0], position), turn) for position, turn in enumerate(conversation.turns))
        elif found := self._by_text(conversation):
            for spots, turn in found:
                spots = [spot for spot in spots if not stored or spot[0] == stored[0]]
                if len(spots) == 1:
                    yield spots[0], turn
                else:
                    reason = "The text fits several utterances; give its conversation and turn"
                    self.reading.skip(reason, turn.text[:60], place)
        else:
            self.reading.skip("The corpus has other text under this id, and keeps it", conversation.id, place)

    def _by_text(self, conversation: Conversation) -> list[tuple[list[Spot], Turn]]:
        if not isinstance(conversation, Excerpt) or conversation.positions:
            return []
        found = [(self._texts.get(hash(turn.text), []), turn) for turn in conversation.turns if turn.labels]
        return found if all(spots for spots, _ in found) else []

    @cached_property
    def _texts(self) -> dict[int, list[Spot]]:
        """Where each text with a mention stood before this import."""
        spots = defaultdict(list)
        rows = models.Mention.objects.filter(corpus=self.batch.corpus).order_by("pk")
        for text, *spot in rows.values_list(
            "utterance__text", "conversation", "utterance__position"
        ).iterator():
            if (spot[0], spot[1]) not in spots[hash(text)][-1:]:
                spots[hash(text)].append((spot[0], spot[1]))
        return spots

    def _utterances(self, conversations: set[int]) -> tuple[dict[Spot, str], dict[Spot, list[Mention]]]:
        texts, mentions = {}, defaultdict(list)
        rows = models.Mention._base_manager.filter(conversation__in=conversations)
        fields = "conversation", "utterance__position", "utterance__text", "start", "end", "pk"
        for conversation, position, text, start, end, pk in rows.values_list(*fields):
            texts[conversation, position] = text
            mentions[conversation, position].append(Mention(start, end, id=pk))
        return texts, mentions

    def _on(
        self, mentions: Sequence[Mention], labels: Sequence[Label], place: Place
    ) -> Iterator[tuple[int, Label]]:
        for label in labels:
            if mention := mention_at(mentions, label.start, label.end):
                label.start, label.end = mention.start, mention.end
                yield mention.id or 0, label
            else:
                self.reading.skip("The label does not mark exactly one you-form", label.annotator, place)
