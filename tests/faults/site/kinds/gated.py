"""A job that stands still, its result half made, until the test opens its gate."""

import os
import resource
import time
from pathlib import Path

from django.contrib.auth.models import Group

from worker import storage
from worker.attempt import Child
from worker.kinds import Kind


def run(attempt):
    job, params = attempt.job, attempt.params
    if params.get("children") and not job.children.exists():
        attempt.wait_for([Child(GATED, {"gate": params["gate"]}, "child")] * params["children"])
        return
    (attempt.checkpoint / str(job.attempt)).touch()
    (attempt.scratch / "model").write_bytes(bytes(1000))
    storage.put_folder(attempt.scratch, f"gated/{job.pk}/{job.attempt}")
    attempt.progress(0.5, f"process {os.getpid()} of {os.getppid()}")
    while not Path(params["gate"]).exists():  # it reports nothing here, so only the guards can stop it
        time.sleep(0.005)
    if params.get("greedy"):
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        bytearray(2**32)
    with attempt.commit() as result:
        Group.objects.create(name=f"{job.pk}/{job.attempt}")  # any row will do
        result["checkpoint"] = sorted(int(path.name) for path in attempt.checkpoint.iterdir())


def clean_up(job):
    for attempt in range(1, job.attempt + 1):
        if (job.state, job.attempt) != ("succeeded", attempt):
            storage.delete_folder(f"gated/{job.pk}/{attempt}")


GATED = Kind("gated", "training", run, clean_up)
