"""Which conversations are for training, for choosing settings, and for the final test."""

from collections import defaultdict
from hashlib import blake2b
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, QuerySet, Sum

from annotation.access import Actor, Right, require
from annotation.models import Conversation, Corpus
from modeling.dialogue import SPLITS
from modeling.errors import InputError

WAYS = ("conversation", "group", "supplied")
_SHOWN = 50
_AT_ONCE = 20_000


def describe(corpus: Corpus) -> dict[str, Any]:
    """The size of each part, and what leaks from one into another."""
    conversations = corpus.conversations.all()
    sums = {"conversations": Count("*"), "turns": Sum("utterance_count"), "found": Sum("mention_count")}
    parts = [
        dict(zip(("split", "conversations", "utterances", "mentions"), row, strict=True))
        for row in conversations.values_list("split").annotate(**sums)
    ]
    digests = straddling(conversations, "digest")
    copies: dict[str, dict[str, Any]] = defaultdict(dict)
    for copy in conversations.filter(digest__in=digests[:_SHOWN]).exclude(split="").order_by("pk"):
        copies[copy.digest].setdefault(copy.split, {"id": copy.pk, "key": copy.key, "split": copy.split})
    return {
        "parts": sorted(parts, key=lambda part: (*SPLITS, "").index(part["split"])),
        "duplicated": len(digests),
        "duplicates": [list(by_split.values()) for by_split in copies.values()],
        "divided_groups": len(straddling(conversations.exclude(group=""), "group")),
    }


def straddling(conversations: QuerySet[Conversation], field: str) -> list[str]:
    """The digests, or the groups, that stand in more than one split."""
    # Of any two splits one is dev or test, which are small, and the other sorts after it.
    elsewhere = conversations.filter(split__gt=OuterRef("split"), **{field: OuterRef(field)})
    rows = conversations.filter(Exists(elsewhere), split__in=("dev", "test"))
    return sorted(set(rows.values_list(field, flat=True)))


def assign(actor: Actor, corpus: Corpus, by: str, seed: int = 0, dev: float = 0.1, test: float = 0.1) -> None:
    """Runs keep the split that they were trained on."""
    require(actor, corpus, Right.MANAGE)
    if by not in WAYS:
        raise InputError(f"Split by one of: {', '.join(WAYS)}.")
    if by == "supplied":
        corpus.conversations.exclude(split=F("supplied_split")).update(split=F("supplied_split"))
        return
    if not (dev >= 0 and test >= 0 and dev + test < 1):
        raise InputError("Dev and test must each be 0 or more, and leave something to train on.")
    drawn = _draw(_units(corpus, by), seed, {"test": test, "dev": dev}, by)
    with transaction.atomic():
        for split, ids in drawn.items():
            for start in range(0, len(ids), _AT_ONCE):
                rows = Conversation._base_manager.filter(pk__in=ids[start : start + _AT_ONCE])
                rows.exclude(split=split).update(split=split)


def _units(corpus: Corpus, by: str) -> dict[str, list[int]]:
    """What must stay together: a group, or the copies of one conversation."""
    if by == "group" and not corpus.conversations.exclude(group="").exists():
        raise InputError("No conversation has a group. Split by conversation.")
    units = defaultdict(list)
    for pk, digest, group in corpus.conversations.values_list("pk", "digest", "group").iterator():
        units[group if by == "group" and group else digest].append(pk)
    return units


def _draw(units: dict[str, list[int]], seed: int, shares: dict[str, float], by: str) -> dict[str, list[int]]:
    shares = {split: share for split, share in shares.items() if share}
    if len(units) <= len(shares):
        raise InputError(
            f"{len(shares) + 1} splits need as many different {by}s; the corpus has {len(units)}."
        )
    # By digest: the same in whatever order the conversations were imported, and in every version of Python.
    order = sorted(units, key=lambda name: blake2b(f"{seed}:{name}".encode(), digest_size=8).digest())
    total = sum(map(len, units.values()))
    drawn: dict[Any, Any] = {}
    for split, share in shares.items():
        ids = [*units[order.pop()]]
        spare = len(shares) - len(drawn)  # one for each split still to fill, training included
        while len(order) > spare and len(ids) + len(units[order[-1]]) / 2 <= share * total:
            ids += units[order.pop()]
        drawn[split] = ids
    return drawn | {"train": [pk for name in order for pk in units[name]]}
