"""The process that runs one job. It starts ahead of need, and reads the job's id from stdin.

A fresh process gives back all its memory, can be killed at any moment, and lets gensim and joblib
start processes of their own, which they cannot do inside Celery's prefork pool.
"""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import django

NICENESS = {"short": 2, "training": 6}  # pages come first


def die_with_worker() -> None:
    os.read(0, 1)  # returns when the worker's end of the pipe closes, however the worker ended
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    django.setup()
    from worker.attempt import Attempt
    from worker.foreground import reporting
    from worker.kinds import all_kinds
    from worker.models import Job
    from worker.report import Superseded

    all_kinds()
    if not (order := os.read(0, 100).split()):
        return
    threading.Thread(target=die_with_worker, daemon=True).start()
    job = Job.objects.get(pk=int(order[0]), attempt=int(order[1]))
    os.nice(NICENESS[job.queue])
    with suppress(OSError):  # when memory runs out, Linux should kill this rather than the server
        Path("/proc/self/oom_score_adj").write_text("800")
    attempt = Attempt(job)
    with suppress(Superseded), reporting(attempt):
        attempt.execute()
    sys.stdout.flush()
    os._exit(0)  # unloading torch would hold the slot for another second


if __name__ == "__main__":
    main()
