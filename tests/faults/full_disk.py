"""Run by test_training.py in a mount namespace of its own, where the data folder is a small disk."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.api import TINY
from tests.faults.lab import Lab
from tests.installation import wait_for

home = Path(sys.argv[1])
home.mkdir()
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "none", home], check=True)


def leave_free(size):
    with (home / "filler").open("ab") as filler:
        filler.write(bytes(max(shutil.disk_usage(home).free - size, 0)))


with Lab(home) as lab:
    lab.add_worker()

    leave_free(8 * 2**20)  # room for the database to grow, but not for a checkpoint
    large = TINY | {"embedding_size": 1024, "hidden_size": 512}
    job = lab.api.ended(lab.api.post("runs/", corpus=1, model="baseline", settings=large))
    assert job["error"].startswith("The disk is full"), job
    assert lab.api.all("runs/") == []

    assert lab.label()
    wait_for(lambda: not lab.sql("SELECT id FROM worker_job WHERE NOT tidied"))
    leave_free(0)
    assert not all(lab.label() for _ in range(2000)), "labels went on being saved"

    (home / "filler").unlink()
    lab.api.succeeded(lab.api.upload("second"))
    lab.check()
    assert lab.sql("PRAGMA integrity_check") == [("ok",)]
    assert not list(home.glob("files/artifacts/*/*"))
