"""What a running job says about itself. It gathers in memory, and is stored about twice a second."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db.models.functions import Now

from modeling.progress import Progress, silent
from worker import states
from worker.models import Job

MAX_POINTS = 2000
PACE_SAMPLES = 120  # the time left follows the pace of about the last minute


class Superseded(BaseException):
    """The job was cancelled, or has gone to another attempt. Nothing may catch this and carry on."""


class Report(logging.Handler):
    def __init__(self, job: Job, watcher: Progress = silent) -> None:
        super().__init__(logging.INFO)
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
        self.job, self.watcher = job, watcher
        self.lost = False
        self.points: list[dict[str, float]] = list(job.points)
        self.pace: deque[tuple[float, float]] = deque(maxlen=PACE_SAMPLES)
        self.changes: dict[str, Any] = {}
        self.lines: list[str] = []
        self.guard = threading.Lock()

    def progress(self, fraction: float, message: str, point: Mapping[str, float] | None = None) -> None:
        if self.lost:
            raise Superseded
        self.watcher(fraction, message, point)
        with self.guard:
            self.changes |= {"fraction": min(max(float(fraction), 0), 1), "message": message}
            if point:
                self.changes["points"] = self.points = _with_point(self.points, point)

    def emit(self, record: logging.LogRecord) -> None:
        line = self.format(record)
        with self.guard:
            self.lines.append(f"{line}\n")

    def unsaved(self) -> dict[str, Any]:
        """The columns that have changed since the last call."""
        with self.guard:
            changes, lines, self.changes, self.lines = self.changes, self.lines, {}, []
        if "fraction" in changes:
            changes["expected_at"] = self._expected(changes["fraction"])
        return changes | ({"log": states.logged("".join(lines))} if lines else {})

    def _expected(self, fraction: float) -> Any:
        now = time.monotonic()
        self.pace.append((now, fraction))
        then, earlier = self.pace[0]
        if now - then < 3 or fraction - earlier < 1e-4:
            return None
        return Now() + timedelta(seconds=(1 - fraction) * (now - then) / (fraction - earlier))


def _with_point(points: list[dict[str, float]], point: Mapping[str, float]) -> list[dict[str, float]]:
    new = {name: float(value) for name, value in point.items() if math.isfinite(value)}  # JSON has no NaN
    # A resumed job repeats the steps since its checkpoint.
    kept = [old for old in points if old.keys() != new.keys() or old["epoch"] < new["epoch"]]
    if len(kept) >= MAX_POINTS:
        kept = [old for i, old in enumerate(kept) if i % 2 or old.keys() != new.keys()]
    return [*kept, new]
