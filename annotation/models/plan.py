"""What is to be labelled and by how many people, and who holds which mention just now."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q

from annotation.models.corpus import Corpus, Mention
from annotation.models.label import Annotator
from modeling.dialogue import SPLITS

LOTS = 2_147_483_579  # a prime; each mention draws a lot below it


def between(low: int, high: int) -> list:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Plan(models.Model):
    """A corpus with no row here has the defaults."""

    class Imported(models.TextChoices):
        COMPARE = "compare", "Label those mentions first, to measure agreement with them"
        COUNT = "count", "Count each source as one of the people"

    class Order(models.TextChoices):
        READING = "reading", "As in the conversations"
        UNCERTAIN = "uncertain", "Least certain first, by a classifier that retrains as labels arrive"

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="plan")
    words = models.CharField("Utterance contains", max_length=200, blank=True)
    split = models.CharField(max_length=5, blank=True, choices=[(split, split) for split in SPLITS])
    role = models.CharField("Speaker’s role", max_length=200, blank=True)
    act = models.CharField("Dialogue act", max_length=200, blank=True)
    markers = models.BooleanField("Include “you know” as a discourse marker", default=False)
    sample = models.PositiveIntegerField(
        "Random sample",
        null=True,
        blank=True,
        validators=between(1, 100_000_000),
        help_text="How many mentions. Leave it empty for all.",
    )
    share = models.PositiveSmallIntegerField(
        "Shared (%)", default=100, validators=between(0, 100), help_text="The rest go to one person each."
    )
    people = models.PositiveSmallIntegerField(
        "People for each shared mention", default=2, validators=between(1, 100)
    )
    imported = models.CharField(
        "Where there are imported labels", max_length=7, choices=Imported, default=Imported.COMPARE
    )
    order = models.CharField(max_length=9, choices=Order, default=Order.READING)
    suggestions = models.BooleanField(
        "Show a classifier’s suggestions",
        default=False,
        help_text="A label given with one in view is left out of agreement.",
    )
    checks = models.PositiveSmallIntegerField(
        "Hidden checks (%)",
        default=0,
        validators=between(0, 50),
        help_text="This share of each person’s queue is mentions whose answer is known.",
    )
    reference = models.ForeignKey(
        Annotator,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="Known answers",
        help_text="Adjudications always count as known.",
    )
    guidelines = models.TextField(blank=True)  # blank stands for the built-in ones

    # Fixed when the plan is saved, so that the sample and the share are exact.
    sampled_below = models.BigIntegerField(default=LOTS)
    shared_below = models.BigIntegerField(default=LOTS)
    sampled_until = models.BigIntegerField(null=True)  # the last mention id: later imports are not drawn from

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(share__lte=100, people__gte=1, checks__lte=50), name="plan_is_in_range"
            )
        ]

    @property
    def uses_classifier(self) -> bool:
        return self.suggestions or self.order == self.Order.UNCERTAIN


class Assignment(models.Model):
    """A mention dealt to a person. It holds one of the mention's places until it expires."""

    mention = models.ForeignKey(Mention, models.CASCADE, related_name="assignments", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="assignments", db_index=False)
    expires_at = models.DateTimeField(null=True)  # null once it is skipped or answered
    skipped = models.BooleanField(default=False)
    is_check = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["mention", "annotator"], name="dealt_once_per_person")]
        indexes = [
            models.Index(fields=["annotator", "expires_at"], name="held_by_person"),
            models.Index(fields=["expires_at"], condition=Q(expires_at__isnull=False), name="held_until"),
        ]


class Bookmark(models.Model):
    """Mention ids before which the queue has nothing for this person, so that dealing need not look there."""

    END = 2**62

    annotator = models.OneToOneField(Annotator, models.CASCADE, primary_key=True, related_name="bookmark")
    imports = models.PositiveIntegerField()  # how many the corpus had: after another, the bookmark is void
    imported = models.BigIntegerField(default=0)  # among the mentions that have imported labels
    reading = models.BigIntegerField(default=0)  # among all
