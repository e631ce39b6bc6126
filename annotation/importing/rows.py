"""New conversations as rows."""

from collections.abc import Sequence

from msgspec import json

from annotation import bulk, models
from annotation.formats.checks import digest
from annotation.stored import details_of
from modeling.dialogue import Conversation, Label, Mention, Turn

_CONVERSATION = (
    "id", "corpus", "batch", "key", "digest", "split", "supplied_split", "group", "tagset", "spoken",
    "utterance_count", "mention_count",
)  # fmt: skip
_UTTERANCE = "id", "conversation", "position", "speaker", "role", "text", "act", "details"
_MENTION = "id", "corpus", "batch", "conversation", "utterance", "start", "end", "marker", "prosody"


class Rows:
    """Made before the transaction, which then has only to number and insert them.

    Until then a row names its conversation, utterance or mention by its place in these lists.
    """

    def __init__(self, conversations: Sequence[Conversation]) -> None:
        self.conversations: list[tuple] = []
        self.utterances: list[tuple[int, tuple]] = []
        self.mentions: list[tuple[int, int, tuple]] = []
        self.labels: list[tuple[int, Label]] = []
        for number, conversation in enumerate(conversations):
            before = len(self.mentions)
            for position, turn in enumerate(conversation.turns):
                for mention in turn.mentions:
                    self._add_mention(number, turn, mention)
                row = position, turn.speaker, turn.role, turn.text, turn.act, details_of(turn)
                self.utterances.append((number, row))
            split = conversation.split or ""
            about = split, split, conversation.group, conversation.tagset, conversation.spoken
            sizes = len(conversation.turns), len(self.mentions) - before
            self.conversations.append((conversation.id, digest(conversation), *about, *sizes))

    def _add_mention(self, conversation: int, turn: Turn, mention: Mention) -> None:
        if turn.labels:
            self.labels += [(len(self.mentions), one) for one in turn.labels if one.start == mention.start]
        prosody = mention.prosody and json.encode(mention.prosody).decode()
        row = mention.start, mention.end, mention.marker, prosody
        self.mentions.append((conversation, len(self.utterances), row))

    def insert(self, batch: models.Batch) -> list[tuple[int, Label]]:
        """Returns the labels, each with the id of its mention."""
        home = batch.corpus_id, batch.pk
        conversations = bulk.reserve_ids(models.Conversation, len(self.conversations))
        utterances = bulk.reserve_ids(models.Utterance, len(self.utterances))
        mentions = bulk.reserve_ids(models.Mention, len(self.mentions))
        rows = [(pk, *home, *row) for pk, row in zip(conversations, self.conversations, strict=True)]
        bulk.insert(models.Conversation, _CONVERSATION, rows)
        rows = [
            (pk, conversations[c], *row) for pk, (c, row) in zip(utterances, self.utterances, strict=True)
        ]
        bulk.insert(models.Utterance, _UTTERANCE, rows)
        rows = [
            (pk, *home, conversations[c], utterances[u], *row)
            for pk, (c, u, row) in zip(mentions, self.mentions, strict=True)
        ]
        bulk.insert(models.Mention, _MENTION, rows)
        return [(mentions[number], label) for number, label in self.labels]
