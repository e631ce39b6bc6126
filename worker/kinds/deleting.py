"""Removing the rows and files of a corpus that has been hidden for good."""

from typing import TYPE_CHECKING, Any

from annotation import audio
from annotation.importing import leftovers, locks
from worker.kinds import Kind

if TYPE_CHECKING:
    from worker.attempt import Attempt


def _run(attempt: Attempt) -> dict[str, Any]:
    name = attempt.params["name"]
    audio.delete_files(attempt.params["corpus"])
    with locks.lock(name, waiting=lambda: attempt.progress(0, "Waiting for an import to stop")):
        leftovers.clear(name, attempt.progress)
    return {"summary": f"“{name}” is deleted."}


DELETE = Kind("delete", "short", _run)
