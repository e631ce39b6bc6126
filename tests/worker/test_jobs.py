import errno
import logging
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.models import Corpus
from modeling.errors import InputError
from tests.jobs import define, run_queued
from worker import jobs, states, storage
from worker.attempt import Attempt, Child
from worker.foreground import run_now
from worker.models import Job
from worker.report import Superseded

pytestmark = pytest.mark.django_db


@pytest.fixture
def kind(monkeypatch):
    return partial(define, monkeypatch)


def submit(kind, corpus=None, actor=None, **fields):
    return jobs.submit(actor, kind, corpus, {"n": 3}, "An example", **fields)


def make_result(attempt):
    with attempt.commit() as result:
        result["made"] = Corpus.objects.create(name="result").pk


def test_a_job_stores_its_result_curve_and_log(kind):
    def run(attempt):
        logging.getLogger("modeling.example").info("Read %d rows", attempt.params["n"])
        attempt.progress(0.5, "Half", {"epoch": 1, "loss": 2.5, "odd": float("nan")})
        return {"twice": attempt.params["n"] * 2}

    submit(kind(run))
    (job,) = run_queued()
    assert (job.state, job.attempt, job.fraction, job.result) == ("succeeded", 1, 1, {"twice": 6})
    assert job.points == [{"epoch": 1, "loss": 2.5}]
    assert job.log.endswith(" Read 3 rows\n")


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (InputError("Too few rows."), "Too few rows."),
        (MemoryError(), "The job ran out of memory."),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory"), "The job ran out of memory."),
        (OSError(errno.ENOSPC, "full"), "The disk is full."),
        (ValueError("a\0b\ud800"), "ValueError: ab?"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_nothing(kind, error, reason):
    def run(attempt):
        (attempt.scratch / "half").write_text("written")
        with attempt.commit():
            Corpus.objects.create(name="result")
            raise error

    cleaned = []
    upload = storage.new_folder("uploads")
    default_storage.save(f"{upload}/0", ContentFile(b"text"))
    submit(kind(run, clean_up=lambda job: cleaned.append(job.state)), upload=upload)
    (job,) = run_queued()
    assert (job.state, job.attempt, cleaned) == ("failed", 1, ["failed"])
    assert job.error.startswith(reason)
    assert ("Traceback" in job.log) != isinstance(error, InputError)
    assert not Corpus.objects.exists()
    assert not job.folder.exists()
    assert list(storage.files_in(upload)) == []


def test_only_one_claim_wins_and_no_worker_claims_a_foreground_job(kind):
    job = submit(kind(make_result))
    assert [bool(states.claim(job.pk, worker)) for worker in "abc"] == [True, False, False]
    assert states.claim(submit(kind(make_result), foreground=True).pk, "a") is None


@pytest.mark.parametrize("loss", ["cancelled", "superseded", "corpus deleted"])
def test_an_attempt_that_lost_its_job_commits_nothing(kind, loss):
    corpus = Corpus.objects.create(name="talk")
    job = submit(kind(make_result), corpus)
    attempt = Attempt(states.claim(job.pk, "a"))
    if loss == "cancelled":
        jobs.cancel(None, job)
    elif loss == "superseded":
        states.give_up(Job.objects.all())
        states.claim(job.pk, "b")
    else:
        corpus.delete()
    with pytest.raises(Superseded):
        make_result(attempt)
    assert not Corpus.objects.filter(name="result").exists()


def test_a_finished_job_cannot_be_cancelled(kind):
    submit(kind(make_result))
    (job,) = run_queued()
    with pytest.raises(InputError, match="already succeeded"):
        jobs.cancel(None, job)


def test_the_next_attempt_takes_over_the_checkpoint_and_the_curve(kind):
    job = submit(kind(make_result))
    first = Attempt(states.claim(job.pk, "a"))
    (first.checkpoint / "step").write_text("1")
    for epoch in (1, 2, 3):
        first.progress(0, "", {"epoch": epoch, "loss": 9})
    states.held(first.job).update(**first.report.unsaved())
    states.give_up(Job.objects.all())
    second = Attempt(states.claim(job.pk, "b"))
    second.progress(0, "", {"epoch": 2, "loss": 5})
    assert (second.checkpoint / "step").read_text() == "1"
    assert not first.checkpoint.exists()
    assert second.report.points == [{"epoch": 1, "loss": 9}, {"epoch": 2, "loss": 5}]


def test_a_parent_adds_children_in_rounds(kind):
    square = kind(lambda attempt: {"square": attempt.params["n"] ** 2}, "square")

    def run(attempt):
        squares = [child.result["square"] for child in attempt.job.children.all()]
        if len(squares) == 3:
            return {"squares": squares}
        return attempt.wait_for(
            Child(square, {"n": n}, "Square") for n in ([sum(squares)] if squares else [2, 3])
        )

    assert run_now(None, kind(run), None, {}, "Parent").result == {"squares": [4, 9, 169]}
    assert not Job.objects.filter(tidied=False).exists()


def test_ctrl_c_cancels_a_foreground_job_and_its_children(kind):
    def interrupt(attempt):
        raise KeyboardInterrupt

    children = [Child(kind(interrupt, "child"), {}, "Child")] * 2
    with pytest.raises(KeyboardInterrupt):
        run_now(None, kind(lambda attempt: attempt.wait_for(children)), None, {}, "Parent")
    assert list(Job.objects.values_list("state", "tidied")) == [("cancelled", True)] * 3


def test_who_may_start_see_and_cancel(kind, member, django_user_model):
    corpus = Corpus.objects.create(name="talk")
    owner, viewer, annotator = (member(corpus, role) for role in ("owner", "viewer", "annotator"))
    outsider = django_user_model.objects.create_user("outsider")
    job = submit(kind(make_result), corpus, owner)
    assert [job in jobs.jobs_for(each) for each in (owner, viewer, annotator, outsider)] == [1, 1, 0, 0]
    with pytest.raises(PermissionDenied):
        submit(kind(make_result), corpus, viewer)
    with pytest.raises(PermissionDenied):
        jobs.cancel(viewer, job)
    jobs.cancel(owner, job)
    assert (job.state, run_queued()) == ("cancelled", [])
