"""Freezing a corpus for a run: its text, splits and gold, as JSON Lines of `modeling.dialogue` records.

Conversation models get all the text and no labels, so labelling never costs them a new snapshot.
Classifiers get only the conversations that have gold.
"""

import hashlib
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from annotation import stored
from annotation.models import Corpus, Snapshot
from modeling.dialogue import Conversation, Split
from modeling.errors import InputError

HEADER = b'{"snapshot":1}\n'  # the version of the layout


def take(corpus: Corpus, labelled: bool) -> Snapshot:
    """The corpus as it is now. If nothing has changed since an earlier snapshot, that one."""
    rows = list(corpus.conversations.order_by("pk").values_list("pk", "key", "split", "group"))
    membership = hashlib.sha256(msgspec.json.encode(rows)).hexdigest()
    # Text is immutable, so without labels the membership decides the whole content.
    same = None if labelled else corpus.snapshots.filter(labelled=False, membership=membership).first()
    if same and _intact(same):
        return same
    places: dict[str, Any] = {key: (split or None, group) for _, key, split, group in rows}
    return _store(corpus, labelled, membership, _frozen(corpus, labelled, places))


def load(snapshot: Snapshot) -> list[Conversation]:
    if not _intact(snapshot):
        raise InputError(f"The file of snapshot {snapshot} is missing or damaged. Restore it from a backup.")
    decode = msgspec.json.Decoder(Conversation).decode
    with default_storage.open(snapshot.file) as file:
        if file.readline() != HEADER:
            raise InputError(
                f"Snapshot {snapshot} was stored by a newer version of Deixis. Upgrade to use it."
            )
        return [decode(line) for line in iter(file.readline, b"")]


def delete(snapshots: QuerySet[Snapshot]) -> None:
    for snapshot in snapshots:
        snapshot.delete()
        transaction.on_commit(partial(default_storage.delete, snapshot.file))


def _frozen(
    corpus: Corpus, labelled: bool, places: dict[str, tuple[Split | None, str]]
) -> Iterator[Conversation]:
    """`places` was read in one query, so an import or a new split on the way changes nothing."""
    with_gold = corpus.mentions.exclude(gold="").values("conversation")
    only = corpus.conversations.filter(pk__in=with_gold) if labelled else None
    for conversation in stored.conversations(corpus, only):
        if conversation.id in places:
            conversation.split, conversation.group = places[conversation.id]
            for turn in () if labelled else conversation.turns:
                turn.mentions = turn.words = ()
            yield conversation


def _store(
    corpus: Corpus, labelled: bool, membership: str, conversations: Iterable[Conversation]
) -> Snapshot:
    counts = Counter(conversation_count=0, utterance_count=0, gold_count=0)
    with tempfile.TemporaryFile() as draft:
        draft.write(HEADER)
        for conversation in conversations:
            draft.write(msgspec.json.encode(conversation) + b"\n")
            counts["conversation_count"] += 1
            counts["utterance_count"] += len(conversation.turns)
            counts["gold_count"] += sum(bool(m.gold) for turn in conversation.turns for m in turn.mentions)
        draft.seek(0)
        digest = hashlib.file_digest(draft, "sha256").hexdigest()
        same = corpus.snapshots.filter(digest=digest).first()
        if same and _intact(same):
            return same
        name = default_storage.save(f"snapshots/{uuid.uuid4().hex}.jsonl", File(draft))
    facts = {"labelled": labelled, "membership": membership, "file": name, **counts}
    snapshot, _ = Snapshot.objects.get_or_create(corpus=corpus, digest=digest, defaults=facts)
    if same:  # its file was damaged, and the corpus still gives the very same bytes
        name, snapshot.file = snapshot.file, name
        snapshot.save(update_fields=["file"])
    if name != snapshot.file:  # the damaged file, or ours if another job got there first
        default_storage.delete(name)
    return snapshot


def _intact(snapshot: Snapshot) -> bool:
    digest = hashlib.sha256()
    with suppress(FileNotFoundError), default_storage.open(snapshot.file) as file:
        for chunk in file.chunks():
            digest.update(chunk)
    return digest.hexdigest() == snapshot.digest
