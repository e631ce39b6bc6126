"""The job row is the truth about a job. A Celery message carries only its id."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from annotation.models import Corpus


class Queue(models.TextChoices):
    SHORT = "short"  # imports and the like, which must not wait behind hours of training
    TRAINING = "training"


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (State.QUEUED, State.RUNNING)
CORPUS_DELETED = Q(corpus=None) & ~Q(corpus_name="")


class Job(models.Model):
    kind = models.CharField(max_length=40)
    queue = models.CharField(max_length=10, choices=Queue)
    title = models.TextField()
    params = models.JSONField(default=dict)
    upload = models.TextField(blank=True)  # a folder in storage that is deleted when the job ends
    corpus = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="jobs")
    corpus_name = models.TextField(blank=True)  # outlives the corpus
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    foreground = models.BooleanField(default=False)  # run by a command; no worker claims it

    state = models.CharField(max_length=9, choices=State, default=State.QUEUED)
    attempt = models.PositiveIntegerField(default=0)  # raised by each claim; every later write names it
    deaths = models.PositiveIntegerField(default=0)  # attempts whose process or worker vanished
    waiting = models.BooleanField(default=False)  # running, but only through its children
    worker = models.TextField(blank=True)
    heartbeat_at = models.DateTimeField(null=True)  # null while no process has the job
    tidied = models.BooleanField(default=False)

    fraction = models.FloatField(default=0)
    message = models.TextField(blank=True)
    expected_at = models.DateTimeField(null=True)
    points = models.JSONField(default=list)  # the learning curves; see modeling.progress.Progress
    log = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["tidied", "state"])]  # the sweeper reads only untidied jobs
        constraints = [
            models.CheckConstraint(condition=Q(state__in=State.values), name="job_state_is_known"),
            models.CheckConstraint(
                condition=Q(state__in=UNFINISHED, finished_at=None, tidied=False)
                | (~Q(state__in=UNFINISHED) & Q(finished_at__isnull=False)),
                name="finished_job_has_an_end",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def finished(self) -> bool:
        return self.state not in UNFINISHED

    @property
    def folder(self) -> Path:
        """Room on this machine's disk, until the job ends."""
        return settings.DEIXIS_HOME / "work" / f"{self.pk}-{self.created_at:%Y%m%d%H%M%S}"

    @property
    def duration(self) -> timedelta | None:
        return (self.finished_at or timezone.now()) - self.started_at if self.started_at else None

    @property
    def time_left(self) -> timedelta | None:
        now = timezone.now()
        if self.state != State.RUNNING or not self.expected_at or self.expected_at < now:
            return None
        return self.expected_at - now


class Worker(models.Model):
    """A process that takes jobs. It renews its row while it lives."""

    name = models.TextField(unique=True)
    slots = models.JSONField()  # queue → how many of its jobs run at once
    started_at = models.DateTimeField(auto_now_add=True)
    heartbeat_at = models.DateTimeField()
