"""A trained model and what was measured of it. These rows appear whole, when their job succeeds."""

from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Q
from django.urls import reverse

from annotation.models import Corpus, Snapshot
from modeling.models import Model, get_model
from modeling.statistics.figure import Figure
from worker.models.job import Job

if TYPE_CHECKING:
    from modeling.statistics.metric import Metric

NAME_LENGTH = 100
SUMS_TYPE = "<f8"


class Run(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    snapshot = models.ForeignKey(Snapshot, models.RESTRICT, related_name="runs")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="run")
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    starred = models.BooleanField(default=False)

    model = models.CharField(max_length=40)
    family = models.CharField(max_length=12)
    settings = models.JSONField()  # every setting, defaults included
    seed = models.PositiveIntegerField()
    versions = models.JSONField()  # library → version

    artifact = models.TextField()  # a folder in storage
    checksums = models.JSONField()  # file → SHA-256
    curves = models.JSONField(default=list)  # see modeling.progress.Progress
    trials = models.JSONField(default=list)  # the grid search that chose its sizes
    seconds = models.FloatField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.corpus_id, self.pk])

    @property
    def definition(self) -> Model:
        return get_model(self.model)

    @property
    def title(self) -> str:
        return self.name or f"{self.definition.title} #{self.pk}"

    @property
    def duration(self) -> timedelta:
        return timedelta(seconds=self.seconds)

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.evaluations.get(from_training=True)


class Evaluation(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="evaluations")
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="evaluations")
    from_training = models.BooleanField(default=False)
    split = models.CharField(max_length=5, default="test")
    scorer = models.CharField(max_length=20, blank=True)  # blank is the run's own
    notes = models.JSONField(default=list)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["run"], condition=Q(from_training=True), name="one_training_result"
            )
        ]

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return {score.name: score.figure for score in self.scores.defer("sums")}


class Score(models.Model):
    """One metric of one evaluation."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="scores", db_index=False)
    name = models.TextField()
    value = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    n = models.PositiveBigIntegerField()
    reason = models.TextField(blank=True)
    note = models.TextField(blank=True)
    signature = models.TextField(blank=True)
    exponential = models.BooleanField(default=False)
    sums = models.BinaryField(null=True)  # [units, 2] of SUMS_TYPE: numerator and denominator

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["evaluation", "name"], name="one_score_per_metric")]

    @property
    def figure(self) -> Figure:
        return Figure(self.value, self.low, self.high, self.n, self.reason, self.note)

    @property
    def metric(self) -> Metric:
        import numpy as np

        from modeling.statistics.metric import Metric

        sums = None if self.sums is None else np.frombuffer(self.sums, SUMS_TYPE).reshape(-1, 2)
        return Metric(self.figure, self.signature, sums, self.exponential)
