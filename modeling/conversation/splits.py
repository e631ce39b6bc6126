"""Which conversations train, tune and test a model. The model and its seed have no say in this."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from modeling.conversation.settings import ConversationSettings
from modeling.dialogue import SPLITS, Conversation, Split, assign_roles
from modeling.errors import InputError

FEWEST = 10  # conversations, and likewise groups, that can be split 80/10/10


@dataclass(frozen=True)
class Splits:
    train: list[Conversation]
    dev: list[Conversation]
    test: list[Conversation]
    notes: list[str]


def fingerprint(conversation: Conversation) -> int:
    """Of the text alone, so that a copy under another id is recognised."""
    return _hash(*(turn.text for turn in conversation.turns))


def _hash(*parts: str) -> int:
    return int.from_bytes(hashlib.sha256("\0".join(parts).encode()).digest()[:8], signed=True)


def check_count(count: int, notes: Sequence[str] = ()) -> None:
    if count < FEWEST:
        raise InputError(
            " ".join([f"Training needs at least {FEWEST} conversations, and has {count}.", *notes])
        )


def divide(conversations: Sequence[Conversation], settings: ConversationSettings) -> Splits:
    """The splits of a training run. Refuses, with the cause, when there is too little to train on."""
    kept, notes = keep(conversations, settings)
    check_count(len(kept), notes)
    parts, remarks = _complete(kept)
    if not parts["train"]:
        sizes = ", ".join(f"{sum(c.split == name for c in kept):,} {name}" for name in SPLITS)
        raise InputError(f"The corpus's own split ({sizes}) leaves no conversations to train on.")
    return Splits(parts["train"], parts["dev"], parts["test"], notes + remarks)


def select(
    conversations: Sequence[Conversation], settings: ConversationSettings, split: str
) -> tuple[list[Conversation], list[str]]:
    """The conversations to evaluate on: those of `divide`, or all."""
    if split not in ("test", "dev", "all"):
        raise InputError(f"The split must be test, dev or all, not {split!r}.")
    kept, notes = keep(conversations, settings)
    if split != "all":
        parts, remarks = _complete(kept)
        kept, notes = parts["test" if split == "test" else "dev"], notes + remarks
    if not kept:
        advice = "" if split == "all" else " Choose the split 'all'."
        raise InputError(" ".join([f"There are no conversations to evaluate in {split!r}.{advice}", *notes]))
    return kept, notes


def keep(
    conversations: Sequence[Conversation], settings: ConversationSettings
) -> tuple[list[Conversation], list[str]]:
    """Apply the filter on the number of turns, and fill in missing roles."""
    low, high = settings.min_turns, settings.max_turns
    kept = [c for c in conversations if low <= len(c.turns) <= (high or len(c.turns))]
    for conversation in kept:
        assign_roles(conversation)
    if len(kept) == len(conversations):
        return kept, []
    wanted = f"{low}–{high}" if high else f"{low} or more"
    dropped = f"{len(conversations) - len(kept):,} of {len(conversations):,} conversations"
    return kept, [f"Keeping those of {wanted} turns (min_turns, max_turns) left out {dropped}."]


def _complete(conversations: list[Conversation]) -> tuple[dict[Split, list[Conversation]], list[str]]:
    """Keep a supplied split, and take a tenth of the training data for each part that it lacks."""
    parts = {name: [c for c in conversations if (c.split or "train") == name] for name in SPLITS}
    notes = []
    unmarked = sum(c.split is None for c in conversations)
    if 0 < unmarked < len(conversations):
        notes.append(f"{unmarked:,} conversations have no split, and count as training data.")
    missing: list[Split] = [name for name in reversed(SPLITS[1:]) if not parts[name]]  # test first
    pool = parts["train"]
    if not missing or not pool:
        return parts, notes
    # Ordered by digest: as good as a seeded shuffle, and the same in whatever order they were imported.
    grouped = any(c.group for c in pool) and len({c.group or id(c) for c in pool}) >= FEWEST
    keys = [_hash(c.group) if grouped and c.group else fingerprint(c) for c in pool]  # copies stay together
    if len(set(keys)) < FEWEST:
        keys = [_hash(c.id, str(key)) for c, key in zip(pool, keys, strict=True)]
    order = sorted(set(keys))
    if len(order) == 1 < len(pool):
        raise InputError("The conversations are all the same, so none can be held out to measure the model.")
    share = max(1, round(len(order) / 10))
    held = {key: name for i, name in enumerate(missing) for key in order[i * share : (i + 1) * share]}
    parts["train"] = []
    for key, conversation in zip(keys, pool, strict=True):
        parts[held.get(key, "train")].append(conversation)
    drawn = " and ".join(f"{len(parts[name]):,} for {name}" for name in missing)
    whole = ", keeping each group whole" if grouped else ""
    return parts, [*notes, f"Of {len(pool):,} conversations, a fixed draw set aside {drawn}{whole}."]
