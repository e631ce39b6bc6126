"""The kinds of job. A `Kind` defined in any module of this package is one of them.

These modules load with every page, so they import what is slow inside their functions.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from annotation.access import Right
from modeling.discovery import discover
from worker.models import Job

if TYPE_CHECKING:
    from worker.attempt import Attempt


@dataclass(frozen=True)
class Kind:
    name: str
    queue: str  # "short" or "training"
    # Does the work, and either returns the result or stores it with `attempt.commit()`. After a crash
    # it is called again, and must cope with what the earlier attempt left.
    run: Callable[[Attempt], dict[str, Any] | None]
    # Removes all but the committed result once the job has ended, in whatever state. May be repeated.
    clean_up: Callable[[Job], None] = lambda job: None
    # The page that shows the result of a job that succeeded, or "" if there is none.
    result_url: Callable[[Job], str] = lambda job: ""
    right: Right = Right.MANAGE  # needed to start it


@cache
def all_kinds() -> dict[str, Kind]:
    return {kind.name: kind for kind in discover(__name__, Kind)}
