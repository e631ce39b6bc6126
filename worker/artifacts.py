"""A run's files in storage. Its row gives the folder's name, and a checksum for each file."""

import hashlib
import json
import tempfile
import zipfile
from pathlib import Path
from typing import IO, Any

from modeling.errors import InputError
from worker import storage
from worker.models import Job, Run

VERSION = 1
DESCRIPTION = "run.json"


def store(folder: Path, job: Job, description: dict[str, Any]) -> tuple[str, dict[str, str]]:
    """Returns the stored name and checksums. Nothing reads the files until a run's row has those."""
    (folder / DESCRIPTION).write_text(json.dumps({"version": VERSION, **description}, indent=2))
    name = f"artifacts/{job.pk}/{job.attempt}"
    storage.put_folder(folder, name)
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return name, {path.relative_to(folder).as_posix(): _checksum(path) for path in files}


def discard_unused(job: Job) -> None:
    """Remove what the job's attempts stored but did not commit."""
    kept = Run.objects.filter(job=job).values_list("artifact", flat=True).first()
    for name in {f"artifacts/{job.pk}/{attempt}" for attempt in range(1, job.attempt + 1)} - {kept}:
        storage.delete_folder(name)


def local_folder(run: Run) -> Path:
    """The run's files, just as they were written."""
    folder = storage.local_folder(run.artifact)
    for name, checksum in run.checksums.items():
        path = folder / name
        if not path.is_file() or _checksum(path) != checksum:
            state = "damaged" if path.is_file() else "missing"
            raise InputError(
                f"The file {name} of run {run.pk} is {state}. Restore it from a backup, or train again."
            )
    if json.loads((folder / DESCRIPTION).read_bytes())["version"] > VERSION:
        raise InputError(f"Run {run.pk} was stored by a newer version of Deixis. Upgrade to use it.")
    return folder


def archive(run: Run) -> IO[bytes]:
    """A zip of one folder, `run-<id>`, which `modeling` loads without the rest of Deixis."""
    folder = local_folder(run)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w") as bundle:
        for name in run.checksums:
            bundle.write(folder / name, f"run-{run.pk}/{name}")
    file.seek(0)
    return file


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
