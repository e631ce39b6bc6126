"""PostgreSQL and Redis go away, and work spreads over machines."""

import time

import pytest
from celery import Celery

from tests.faults.lab import DEAD_AFTER
from tests.installation import wait_for

pytestmark = pytest.mark.once


def test_redis_restarts_empty(lab, gated, gate):
    lab.add_worker()
    lab.process_of(running := gated())
    lab.redis.crash()
    queued = gated()
    gate.touch()
    assert lab.api.succeeded(running)["attempt"] == 1
    lab.redis.start()
    assert lab.api.succeeded(queued)["attempt"] == 1


def test_a_job_outlasts_a_crash_of_postgresql(lab, gated, gate):
    lab.add_worker()
    lab.process_of(job := gated())
    lab.postgres.crash()
    assert lab.api.ask("GET", "jobs/").json()["error"]["code"] == "server_error"
    time.sleep(DEAD_AFTER + 1)
    lab.postgres.start()
    wait_for(lab.label)
    gate.touch()
    assert lab.api.succeeded(job)["attempt"] == 1


def test_a_job_that_ends_while_postgresql_is_down_is_taken_up_again(lab, gated, gate):
    lab.add_worker()
    process = lab.process_of(job := gated())
    lab.postgres.crash()
    gate.touch()
    wait_for(lambda: not process.is_running())
    lab.postgres.start()
    assert lab.api.succeeded(job)["result"]["checkpoint"] == [1, 2]


def test_duplicate_messages_run_a_job_once(lab, gated, gate):
    jobs = [gated() for _ in range(3)]

    def repeat():
        with Celery(broker=lab.redis.url, fixups=[], set_as_current=False) as app:
            for job in [*jobs, {"id": 10**6}] * 5:
                app.send_task("deixis.run_job", [job["id"]], queue="deixis.training")

    repeat()
    lab.add_worker(), lab.add_worker("--training-slots", 2)
    for job in jobs:
        lab.process_of(job)
    repeat()
    gate.touch()
    assert [lab.api.succeeded(job)["attempt"] for job in jobs] == [1, 1, 1]
    repeat()


def test_children_spread_over_workers_and_short_jobs_do_not_wait_for_them(lab, gated, gate):
    trainers = {lab.add_worker("--queues", "training").pid for _ in range(2)}
    parent = gated(children=2)
    children = wait_for(lambda: lab.api.all(f"jobs/?parent={parent['id']}"))
    assert {lab.process_of(child).ppid() for child in children} == trainers
    upload = lab.api.upload("second")
    assert lab.api.get(f"jobs/{upload['id']}/")["no_worker"]
    lab.add_worker("--queues", "short")
    lab.api.succeeded(upload)
    wait_for(lambda: sorted(len(w["jobs"]) for w in lab.api.get("workers/")["workers"]) == [0, 1, 1])
    gate.touch()
    lab.api.succeeded(parent)
