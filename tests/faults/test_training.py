"""Real training under faults."""

import shutil
import subprocess
import sys

import pytest

from tests.api import TINY
from tests.installation import ROOT, wait_for

pytestmark = pytest.mark.once

SETTINGS = TINY | {"epochs": 40, "patience": 40, "embedding_size": 32, "hidden_size": 32}


def train(lab, settings):
    return lab.api.post("runs/", corpus=1, model="r-conv", seed=3, settings=settings)


def test_killed_training_resumes_and_ends_as_an_unbroken_run_does(lab):
    worker, job = lab.add_worker("--training-slots", 2), train(lab, SETTINGS)
    wait_for(lambda: list(lab.home.glob("work/*/checkpoint-1/*/*.safetensors")), 120)
    max(worker.children(), key=lambda child: child.memory_info().rss).kill()
    unbroken = train(lab, SETTINGS)
    jobs = [lab.api.succeeded(each) for each in (job, unbroken)]
    assert [each["attempt"] for each in jobs] == [2, 1]
    assert "Resuming after epoch" in jobs[0]["log"]
    resumed, whole = (lab.api.get(f"runs/{each['run']}/")["metrics"]["perplexity"] for each in jobs)
    assert resumed == whole
    assert len(lab.api.all("runs/")) == len(list(lab.home.glob("files/artifacts/*/*"))) == 2


def test_a_corrupt_artifact_is_named_and_nothing_is_measured_with_it(lab):
    lab.add_worker()
    job = lab.api.succeeded(train(lab, TINY))
    (weights,) = lab.home.glob(f"files/artifacts/{job['id']}/1/*.safetensors")
    content = bytearray(weights.read_bytes())
    content[-2] ^= 1  # still a valid file
    weights.write_bytes(content)
    run = f"runs/{job['run']}/"
    assert "is damaged" in lab.api.ended(lab.api.post(f"{run}evaluate/", split="dev"))["error"]
    reply = lab.api.ask("POST", f"{run}generate/", json={"role": "poster", "context": "A: hello"})
    assert "is damaged" in reply.json()["error"]["message"]
    assert len(lab.api.all(f"{run}evaluations/")) == 1


def test_a_full_disk(tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("this system gives a test no way to mount a small disk")
    scenario = [sys.executable, "-m", "tests.faults.full_disk", tmp_path / "home"]
    subprocess.run([*private, *scenario], cwd=ROOT, check=True)
