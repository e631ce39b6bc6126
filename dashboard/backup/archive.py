"""The backup file: a zip of backup.json, database.sqlite3, and files/ with all that is in storage."""

import json
import os
import shutil
import tempfile
import zlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.storage import default_storage
from django.utils import timezone

from dashboard.backup import database
from modeling.errors import InputError
from modeling.progress import Progress, silent
from worker import storage

VERSION = 1
MANIFEST, DATABASE, FILES = "backup.json", "database.sqlite3", "files/"


def back_up(target: Path, progress: Progress = silent) -> int:
    """Returns the number of stored files. They are written before the rows that name them, and never
    changed, so copying them after the database gives all that the copy of the database needs."""
    if target.exists():
        raise InputError(f"{target} exists already. Choose another name.")
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent}.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".deixis-") as folder:
        draft, copy = Path(folder, "backup.zip"), Path(folder, DATABASE)
        draft.touch(0o600)  # it holds password hashes
        progress(0, "Copying the database")
        database.dump(copy)
        names = list(storage.files_in(""))
        with ZipFile(draft, "w") as archive:
            manifest = {"version": VERSION, "deixis": version("deixis"), "made": timezone.now().isoformat()}
            archive.writestr(MANIFEST, json.dumps(manifest))
            archive.write(copy, DATABASE, ZIP_DEFLATED, compresslevel=1)
            for done, name in enumerate(names):
                progress(0.5 + done / len(names) / 2, "Copying files")
                with (
                    suppress(FileNotFoundError),  # deleted meanwhile
                    default_storage.open(name) as stored,
                    archive.open(FILES + name, "w", force_zip64=True) as member,
                ):
                    shutil.copyfileobj(stored, member)
            count = len(archive.namelist()) - 2
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(target)
    return count


def restore(source: Path, progress: Progress = silent) -> int:
    """Into an empty installation. The database goes in last, so a failed restore can be redone."""
    try:
        with ZipFile(source) as archive, tempfile.TemporaryDirectory(dir=settings.DEIXIS_HOME) as folder:
            if not {MANIFEST, DATABASE} <= set(archive.namelist()):
                raise InputError(f"{source} is not a backup. `deixis backup` makes one.")
            if json.loads(archive.read(MANIFEST))["version"] > VERSION:
                raise InputError("This backup was written by a newer version of Deixis. Upgrade to use it.")
            names = [name for name in archive.namelist() if name.startswith(FILES) and not name.endswith("/")]
            with database.loading(Path(archive.extract(DATABASE, folder))):
                for done, name in enumerate(names):
                    progress(done / len(names) / 2, "Restoring files")
                    with archive.open(name) as member:
                        storage.put(name.removeprefix(FILES), member)
                progress(0.5, "Restoring the database")
    except (BadZipFile, zlib.error, SuspiciousFileOperation) as error:
        raise InputError(f"{source} is damaged, or is not a backup: {error}.") from error
    return len(names)
