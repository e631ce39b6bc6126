"""Folders in Django's storage, which is a folder on disk by default and may be an S3 bucket.

A stored folder is written once under a name of its own, and then only read or deleted. Nobody knows
the name until a database row gives it, so a half-written folder is never seen.
"""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from modeling.errors import InputError


def new_folder(area: str) -> str:
    return f"{area}/{uuid.uuid4().hex}"


def put_folder(source: Path, name: str) -> None:
    for path in source.rglob("*"):
        if path.is_file():
            with path.open("rb") as content:
                put(f"{name}/{path.relative_to(source).as_posix()}", content)


def put(name: str, content: IO[bytes]) -> None:
    """The file is on disk when this returns, so a row that names it is safe from a power cut."""
    if default_storage.exists(name):
        default_storage.delete(name)
    default_storage.save(name, File(content, name))
    if isinstance(default_storage, FileSystemStorage):
        with default_storage.open(name) as stored:
            os.fsync(stored.fileno())


def files_in(name: str) -> Iterator[str]:
    """The full name of every file under a stored folder; "" is the whole of storage."""
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(name)
        prefix = f"{name}/" if name else ""
        yield from (prefix + file for file in files)
        for folder in folders:
            yield from files_in(prefix + folder)


def local_folder(name: str) -> Path:
    """A stored folder as a path to read from. A bucket's is downloaded once."""
    path = _local_path(name)
    if not path.exists() and (files := list(files_in(name))):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as draft:
            for file in files:
                Path(draft, file).parent.mkdir(parents=True, exist_ok=True)
                with default_storage.open(file) as stored, Path(draft, file).open("wb") as copy:
                    shutil.copyfileobj(stored, copy)
            with suppress(OSError):  # another process got there first
                Path(draft, name).rename(path)
    if not path.exists():
        raise InputError(f"The stored folder {name} is missing. Restore it from a backup.")
    return path


def delete_folder(name: str) -> None:
    assert name.strip("/"), "that is the whole of storage"
    shutil.rmtree(_local_path(name), ignore_errors=True)
    for file in files_in(name):
        default_storage.delete(file)


def _local_path(name: str) -> Path:
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    return settings.DEIXIS_HOME / "cache" / "storage" / name
