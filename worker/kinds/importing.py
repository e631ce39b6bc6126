"""Importing uploaded files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from django.urls import reverse

from annotation.formats.archives import Source
from annotation.formats.base import Reading
from annotation.importing import leftovers
from annotation.importing.importer import import_files
from annotation.models import Batch
from modeling.progress import Progress
from worker import storage
from worker.kinds import Kind
from worker.models import Job

if TYPE_CHECKING:
    from worker.attempt import Attempt


def _run(attempt: Attempt) -> None:
    params, folder = attempt.params, storage.local_folder(attempt.job.upload)
    paths = [folder / str(number) for number in range(len(params["files"]))]
    sources = [
        Source(name, path.stat().st_size, partial(path.open, "rb"))
        for name, path in zip(params["files"], paths, strict=True)
    ]
    reading = Reading(params["format"], params["columns"])
    import_for(attempt, sources, reading, attempt.progress)


def import_for(attempt: Attempt, sources: Sequence[Source], reading: Reading, progress: Progress) -> None:
    """The import is revealed in the transaction that ends the job, so it is never cancelled and yet there."""
    name = attempt.params["name"]

    @contextmanager
    def commit() -> Iterator[dict[str, Any]]:
        with attempt.commit() as result:
            yield result
            Job.objects.filter(pk=attempt.job.pk).update(corpus=result["corpus"], corpus_name=name)

    import_files(attempt.job.user, name, sources, reading, progress, commit)


def clean_up(job: Job) -> None:
    leftovers.clear_all()


def report_url(job: Job) -> str:
    batch = Batch.objects.filter(pk=job.result["batch"], corpus__visible=True).first()
    return reverse("import-report", args=[batch.corpus_id, batch.pk]) if batch else ""


IMPORT = Kind("import", "short", _run, clean_up, report_url)
