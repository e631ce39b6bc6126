"""Replies from several runs to many test contexts: for a report, or for raters to judge."""

from typing import TYPE_CHECKING

from django.urls import reverse

from worker.kinds import Kind
from worker.models import Job, ReplySet

if TYPE_CHECKING:
    from worker.attempt import Attempt


def _run(attempt: Attempt) -> None:
    from worker.replying import write_replies

    write_replies(attempt)


def _clean_up(job: Job) -> None:
    ReplySet.objects.filter(pk=job.params["replies"], ready=False).delete()


def _page(job: Job) -> str:
    replies = ReplySet.objects.filter(pk=job.params["replies"]).only("corpus", "blind").first()
    if not replies:
        return ""
    return reverse("review" if replies.blind else "reply-report", args=[replies.corpus_id, replies.pk])


GENERATE = Kind("generate", "training", _run, _clean_up, _page)
# A study is as small as its raters' patience, and they should not wait behind training.
STUDY = Kind("study", "short", _run, _clean_up, _page)
