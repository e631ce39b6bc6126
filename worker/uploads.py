"""From uploaded files to an import job."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotation.access import Actor
from annotation.formats import limits
from annotation.formats.archives import Source
from annotation.formats.base import Reading
from annotation.formats.reader import check_choices
from annotation.importing.importer import check_target
from modeling.errors import InputError
from worker import jobs, storage
from worker.kinds.importing import IMPORT
from worker.models import Job, Upload

KEPT = timedelta(days=1)


def receive(actor: Actor, files: Sequence[File]) -> Upload:
    if not files:
        raise InputError("Choose at least one file.")
    if sum(file.size for file in files) > limits.UPLOAD:
        raise InputError(
            f"An upload may have up to {limits.UPLOAD // 2**30} GB. Use `deixis import` for more."
        )
    for stale in Upload.objects.filter(created_at__lt=timezone.now() - KEPT):
        discard(stale)
    names = [str(file.name).replace("\0", "") for file in files]
    upload = Upload.objects.create(user=actor, folder=storage.new_folder("uploads"), names=names)
    for number, file in enumerate(files):
        default_storage.save(f"{upload.folder}/{number}", file)
    return upload


def discard(upload: Upload) -> None:
    if Upload.objects.filter(pk=upload.pk).delete()[0]:
        storage.delete_folder(upload.folder)


def sources_of(upload: Upload) -> list[Source]:
    paths = [f"{upload.folder}/{number}" for number in range(len(upload.names))]
    return [
        Source(name, default_storage.size(path), partial(default_storage.open, path))
        for name, path in zip(upload.names, paths, strict=True)
    ]


@transaction.atomic
def start_import(
    actor: Actor, upload: Upload, name: str, format: str = "", columns: Mapping[str, str] | None = None
) -> Job:
    """Into the corpus of this name, which the job makes if there is none."""
    corpus = check_target(actor, name)
    check_choices(Reading(format, columns or {}))
    if not Upload.objects.filter(pk=upload.pk).delete()[0]:
        raise InputError("These files have been imported already.")
    params = {"name": name.strip(), "files": upload.names, "format": format, "columns": dict(columns or {})}
    return jobs.submit(actor, IMPORT, corpus, params, f"Import into {name.strip()}", upload=upload.folder)
