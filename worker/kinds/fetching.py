"""Fetching a corpus from its publisher, and importing it."""

from typing import TYPE_CHECKING, Any

from annotation.access import Actor
from annotation.formats.base import Reading
from annotation.importing.importer import check_target
from annotation.models import Corpus
from annotation.publishers import download, publisher_named
from modeling.progress import stage
from worker.kinds import Kind
from worker.kinds.importing import clean_up, import_for, report_url

if TYPE_CHECKING:
    from worker.attempt import Attempt


def order(actor: Actor, publisher: str, name: str) -> tuple[Actor, Kind, Corpus | None, dict[str, Any], str]:
    """The arguments that start the job, in a worker or in the foreground."""
    title = f"Fetch the {publisher_named(publisher).title}"
    name = name.strip() or publisher
    return actor, FETCH, check_target(actor, name), {"publisher": publisher, "name": name}, title


def _run(attempt: Attempt) -> None:
    publisher = publisher_named(attempt.params["publisher"])
    source = download(publisher, attempt.scratch, stage(attempt.progress, 0, 0.3))
    import_for(attempt, [source], Reading(publisher.format), stage(attempt.progress, 0.3, 1))


FETCH = Kind("fetch", "short", _run, clean_up, report_url)
