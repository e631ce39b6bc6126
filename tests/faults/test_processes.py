"""Workers, job processes and the web server die, freeze and race, on both kinds of installation."""

import pytest

from tests.installation import gone, wait_for

pytestmark = [pytest.mark.once, pytest.mark.parametrize("stack", ["postgres", "sqlite"], indirect=True)]


def test_a_killed_workers_job_goes_to_another(lab, gated, gate):
    worker, job = lab.add_worker(), gated()
    first = lab.process_of(job)
    lab.add_worker()
    worker.kill()
    wait_for(lambda: gone(first))
    gate.touch()
    job = lab.api.succeeded(job)
    assert (job["attempt"], job["result"]["checkpoint"]) == (2, [1, 2])


def test_a_stopped_worker_hands_its_job_back_at_once(lab, gated, gate):
    lab.add_worker()
    process = lab.process_of(job := gated())
    lab.stop_workers()
    assert gone(process)
    assert lab.api.get(f"jobs/{job['id']}/").items() >= {"state": "queued", "no_worker": True}.items()
    gate.touch()
    lab.add_worker()
    assert lab.api.succeeded(job)["result"]["checkpoint"] == [1, 2]


def test_a_frozen_worker_that_wakes_cannot_finish_the_job_again(lab, gated, gate):
    worker, job = lab.add_worker(), gated()
    first = lab.process_of(job)
    lab.add_worker()
    lab.freeze(worker, first)
    try:
        lab.process_of(job, other_than=first)
        gate.touch()
        lab.api.succeeded(job)
        first.resume()
        wait_for(lambda: gone(first))  # it has tried to commit
    finally:
        worker.resume()
    assert lab.api.succeeded(job)["attempt"] == 2


def test_a_job_that_runs_out_of_memory_says_so_and_is_not_retried_for_ever(lab, gated, gate):
    lab.add_worker()
    killed, process = gated(), None
    for _ in range(3):  # as the kernel does it
        (process := lab.process_of(killed, other_than=process)).kill()
    killed = lab.api.ended(killed)
    gate.touch()
    refused = lab.api.ended(gated(greedy=True))
    assert [(job["state"], job["attempt"]) for job in (killed, refused)] == [("failed", 3), ("failed", 1)]
    assert all("ran out of memory" in job["error"] for job in (killed, refused))


def test_a_killed_web_server_loses_no_label_and_no_job(lab, gated, gate):
    lab.add_worker()
    lab.process_of(job := gated())
    wait_for(lab.label)
    lab.server.kill()
    lab.server.wait()
    gate.touch()
    lab.start()
    assert lab.api.succeeded(job)["attempt"] == 1


def test_cancel_stops_the_process_and_the_children(lab, gated):
    lab.add_worker()
    parent = gated(children=2)
    first, _ = sorted(
        wait_for(lambda: lab.api.all(f"jobs/?parent={parent['id']}")), key=lambda job: job["id"]
    )
    process = lab.process_of(first)
    lab.api.post(f"jobs/{parent['id']}/cancel/")
    wait_for(lambda: gone(process))
    assert [job["state"] for job in lab.api.all(f"jobs/?parent={parent['id']}")] == ["cancelled"] * 2


def test_when_cancel_races_with_completion_the_answer_is_the_truth(lab, gated, gate):
    lab.add_worker("--training-slots", 4)
    jobs = [gated() for _ in range(4)]
    for job in jobs:
        lab.process_of(job)
    gate.touch()
    cancelled = [lab.api.ask("POST", f"jobs/{job['id']}/cancel/").ok for job in jobs]
    assert [lab.api.ended(job)["state"] for job in jobs] == [
        "cancelled" if c else "succeeded" for c in cancelled
    ]


def test_a_corpus_deleted_under_a_job_cancels_it(lab, gated):
    lab.add_worker()
    corpus = lab.api.succeeded(lab.api.upload("doomed"))["result"]["corpus"]
    running, queued = gated(corpus=corpus), gated(corpus=corpus)
    process = lab.process_of(running)
    assert lab.api.ask("DELETE", f"corpora/{corpus}/?confirm=doomed").ok
    assert [lab.api.ended(job)["state"] for job in (running, queued)] == ["cancelled"] * 2
    wait_for(lambda: gone(process))
    wait_for(lambda: not lab.sql(f"SELECT id FROM annotation_corpus WHERE id = {corpus}"))
