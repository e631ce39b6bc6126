from types import SimpleNamespace

import pytest
from django.db.models.functions import Now
from django.utils import timezone

from annotation.models import Corpus
from tests.jobs import define
from worker import jobs, states, sweeper
from worker.attempt import Attempt, Child
from worker.models import Job

pytestmark = pytest.mark.django_db


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(sweeper, "time", clock)
    return clock


@pytest.fixture
def job(monkeypatch):
    return jobs.submit(None, define(monkeypatch, lambda attempt: None), None, {}, "An example")


def watch_for(seconds, watch, clock):
    for _ in range(seconds):
        clock.now += 1
        watch()
    return Job.objects.first().state


def test_a_silent_job_is_requeued_within_a_minute_but_not_for_ever(job, clock):
    watch, ends = sweeper.DeathWatch(), []
    while states.claim(job.pk, "a"):
        assert watch_for(10, watch, clock) == "running"
        ends.append(watch_for(20, watch, clock))
    assert ends == ["queued", "queued", "failed"]
    assert "stopped answering" in Job.objects.get().error


def test_a_beating_job_is_left_alone(job, clock):
    watch = sweeper.DeathWatch()
    states.claim(job.pk, "a")
    for _ in range(3):
        assert watch_for(20, watch, clock) == "running"
        Job.objects.update(heartbeat_at=timezone.now())


def test_a_laptops_sleep_is_not_a_death(job, clock):
    watch = sweeper.DeathWatch()
    states.claim(job.pk, "a")
    Job.objects.update(heartbeat_at=timezone.now().replace(year=2020))
    watch()
    clock.now += 8 * 3600
    assert watch_for(5, watch, clock) == "running"


def test_a_killed_command_fails_its_job_rather_than_queueing_it(job, clock):
    Job.objects.update(foreground=True, heartbeat_at=Now())
    sweeper.fail_lost_commands()
    assert Job.objects.get().state == "queued"
    assert watch_for(30, sweeper.DeathWatch(), clock) == "failed"


def test_a_waiting_parent_shows_its_childrens_progress_and_then_wakes(job, monkeypatch):
    Attempt(states.claim(job.pk, "a")).wait_for([Child(define(monkeypatch, dict), {}, "Child")] * 2)
    first, second = job.children.all()
    assert sweeper.next_jobs("short", 5) == [first.pk, second.pk]
    jobs.cancel(None, first)
    sweeper.mind_parents()
    job.refresh_from_db()
    assert (job.state, job.fraction, job.message) == ("running", 0.5, "1 of 2 jobs have ended")
    jobs.cancel(None, second)
    sweeper.mind_parents()
    assert sweeper.next_jobs("short", 5) == [job.pk]


def test_a_clean_up_that_fails_does_not_hold_up_the_others(monkeypatch, clock):
    corpus = Corpus.objects.create(name="talk")
    for name, clean_up in (("broken", lambda job: 1 / 0), ("sound", lambda job: None)):
        jobs.submit(None, define(monkeypatch, dict, name, clean_up=clean_up), corpus, {}, name)
    corpus.delete()
    tidy = sweeper.Tidier()
    with pytest.raises(ZeroDivisionError):
        tidy()
    tidy()
    assert list(Job.objects.values_list("state", "tidied")) == [("cancelled", False), ("cancelled", True)]
