"""Arrays that later runs on the same conversations can reuse."""

import hashlib
import os
import uuid
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import numpy as np

from modeling.dialogue import Conversation

Arrays = dict[str, np.ndarray]
# Part of every name. Raise it when tokens or topics come out differently.
VERSION = 1


def digest(conversations: Iterable[Conversation]) -> str:
    """Of what was said and in which role."""
    running = hashlib.sha256()
    for conversation in conversations:
        running.update(msgspec.json.encode([(turn.role.lower(), turn.text) for turn in conversation.turns]))
    return running.hexdigest()[:32]


def cached(folder: Path | None, name: str, compute: Callable[[], Arrays]) -> Arrays:
    if folder is None:
        return compute()
    path = folder / f"{name}-v{VERSION}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        return dict(np.load(file))
    arrays = compute()
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
    return arrays


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then takes the place of `path` in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
