"""Contextual vectors of mentions, kept on disk so that each passage is read once."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from modeling.pretrained import load_encoder
from modeling.progress import Progress, silent
from modeling.statistics.metric import signature_of
from modeling.you.examples import Example
from modeling.you.passages import Passage, passages

WEIGHTS = {"mention vector": 6.0, "phrase vector": 3.0}
PHRASE_BEFORE, PHRASE_AFTER = 6, 8  # tokens
_LONGEST = 512  # tokens; a passage of ordinary text has half as many
_PASSAGES_AT_ONCE = 64


def embed(
    examples: Sequence[Example], encoder: str, cache: Path | None = None, progress: Progress = silent
) -> np.ndarray:
    """[examples, 2, d]: each mention's own vector, and the mean vector of the phrase around it."""
    wanted = list(passages(examples))
    files = sorted(Path(encoder).glob("*.safetensors"))  # a folder's weights may be replaced
    version = [encoder, *(file.stat().st_mtime_ns for file in files)]
    keys = [signature_of(version, passage) for passage in wanted]
    found: dict[str, bytes] = {}
    with closing(_open(cache)) as stored:
        for key in keys:
            found.update(stored.execute("SELECT key, data FROM vectors WHERE key = ?", [key]))
        missing = {key: passage for key, passage in zip(keys, wanted, strict=True) if key not in found}
        order = sorted(missing, key=lambda key: len(missing[key].text))
        for done in range(0, len(order), _PASSAGES_AT_ONCE):
            progress(done / len(order), f"Reading passage {done + 1:,} of {len(order):,} with {encoder}")
            step = order[done : done + _PASSAGES_AT_ONCE]
            vectors = read([missing[key] for key in step], encoder)
            fresh = {key: array.tobytes() for key, array in zip(step, vectors, strict=True)}
            found.update(fresh)
            with stored:
                stored.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", fresh.items())
    return np.frombuffer(b"".join(found[key] for key in keys), np.float16).reshape(len(examples), 2, -1)


def read(batch: Sequence[Passage], name: str) -> list[np.ndarray]:
    """[mentions, 2, d] for each passage, from the mean of the encoder's upper layers."""
    import torch

    encoder = load_encoder(name)
    texts = [passage.text for passage in batch]
    encoded = encoder.tokenizer(texts, truncation=True, max_length=_LONGEST, return_offsets_mapping=True)
    vectors = {}
    for rows, _, layers in encoder.states(encoded["input_ids"]):
        upper = torch.stack(layers[len(layers) // 2 :]).float().mean(dim=0).numpy()  # [B, T, d]
        for row, states in zip(rows, upper, strict=True):
            ends = np.maximum.accumulate([end for _, end in encoded["offset_mapping"][row]])
            places = np.minimum(np.searchsorted(ends, batch[row].mentions, side="right"), len(ends) - 1)
            phrases = [
                states[max(1, place - PHRASE_BEFORE) : min(len(ends), place + PHRASE_AFTER + 1)].mean(axis=0)
                for place in places
            ]
            vectors[row] = np.stack([states[places], phrases], axis=1).astype(np.float16)
    return [vectors[row] for row in range(len(batch))]


def _open(cache: Path | None) -> sqlite3.Connection:
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(cache / "mention-vectors-1.sqlite3" if cache else ":memory:", timeout=60)
    connection.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, data BLOB)")
    return connection
