from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.corpus import SENSE_CHOICES, Batch, Corpus, Mention, Revealed
from modeling.dialogue import SENSES


class Annotator(models.Model):
    """Who gave labels in a corpus: an account, or a named source of imported labels that cannot log in."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="annotators")
    name = models.TextField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    is_model = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name"], name="one_annotator_per_name"),
            models.UniqueConstraint(fields=["corpus", "user"], name="one_annotator_per_account"),
        ]


class Label(models.Model):
    """One revision of one annotator's judgement of one mention. No judgement is ever edited or deleted."""

    mention = models.ForeignKey(Mention, models.CASCADE, related_name="labels")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="labels")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="+")
    sense = models.CharField(max_length=10, blank=True, choices=SENSE_CHOICES)  # blank withdraws the label
    unsure = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    adjudication = models.BooleanField(default=False)
    assisted = models.BooleanField(default=False)  # given with a model's suggestion in view
    key = models.UUIDField(null=True, unique=True)  # the client's own, so that a repeated save is harmless
    created_at = models.DateTimeField(default=timezone.now, null=True)  # null where an import gave no time
    # The revision that counts: the annotator's latest, unless that withdraws. Kept by annotation.gold.
    current = models.BooleanField(default=False, db_default=False)

    objects = Revealed()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(sense__in=["", *SENSES]), name="label_is_a_sense"),
            models.CheckConstraint(condition=~Q(current=True, sense=""), name="current_label_has_a_sense"),
            models.UniqueConstraint(
                fields=["mention", "annotator", "adjudication"],
                condition=Q(current=True),
                name="one_current_label_per_annotator",
            ),
        ]
        indexes = [
            models.Index(  # all that the counts and the agreement report read of a label
                fields=[
                    *("annotator", "sense", "mention", "batch", "unsure", "assisted", "created_at"),
                    *("current", "adjudication"),  # or SQLite thinks that it must read the row for them
                ],
                condition=Q(current=True, adjudication=False),
                name="label_that_counts",
            ),
            models.Index(
                fields=["annotator", "mention"], condition=Q(current=True, adjudication=True), name="decision"
            ),
        ]


class Referral(models.Model):
    """A mention sent to adjudication though nobody disagrees. A later adjudication answers it."""

    mention = models.OneToOneField(Mention, models.CASCADE, primary_key=True, related_name="referral")
    reason = models.TextField()
    after = models.BigIntegerField()  # the highest label id when it was sent
