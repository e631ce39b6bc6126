"""What a classifier says of a corpus's mentions. It is never gold, and never enters agreement."""

from django.db import models
from django.db.models import Q

from annotation.models.corpus import Corpus, Mention
from modeling.you.tasks import TASKS


class PredictionSet(models.Model):
    """Filled in chunks while it is not ready, like an import."""

    class Purpose(models.TextChoices):
        APPLIED = "applied"  # a run that somebody applied to the corpus
        QUEUE = "queue"  # the labelling queue's own, replaced as labels arrive

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="prediction_sets")
    title = models.TextField()
    task = models.CharField(max_length=20)
    purpose = models.CharField(max_length=7, choices=Purpose)
    ready = models.BooleanField(default=False)
    counts = models.JSONField(default=dict)  # label → mentions
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def classes(self) -> list[str]:
        return TASKS[self.task].classes


class Prediction(models.Model):
    set = models.ForeignKey(PredictionSet, models.CASCADE, related_name="predictions", db_index=False)
    mention = models.ForeignKey(Mention, models.CASCADE, related_name="predictions", db_index=False)
    label = models.CharField(max_length=12)
    probability = models.FloatField()  # of that label

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["mention", "set"], name="one_prediction_per_set"),
            models.CheckConstraint(condition=Q(probability__range=(0, 1)), name="probability_is_in_range"),
        ]
        indexes = [models.Index(fields=["set", "probability", "mention"], name="least_certain_first")]
