"""Corpus → conversation → utterance → mention. Text is immutable once imported."""

from typing import Any

from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from modeling.dialogue import SENSES, SPLITS

SENSE_CHOICES = [(sense, sense.capitalize()) for sense in SENSES]


class Visible(models.Manager):
    def get_queryset(self) -> Any:
        return super().get_queryset().filter(visible=True)


class Corpus(models.Model):
    name = models.CharField(max_length=100)
    visible = models.BooleanField(default=True)  # not before its first import ends, nor once deleted
    conversation_count = models.PositiveIntegerField(default=0)
    utterance_count = models.PositiveIntegerField(default=0)
    mention_count = models.PositiveIntegerField(default=0)
    tally = models.JSONField(default=dict)  # lengths, roles and acts, counted while importing
    created_at = models.DateTimeField(auto_now_add=True)

    objects = Visible()

    class Meta:
        verbose_name_plural = "corpora"
        constraints = [
            models.UniqueConstraint(fields=["name"], condition=Q(visible=True), name="one_corpus_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.pk])


class Batch(models.Model):
    """One import. Its rows are written in chunks while it is hidden, and one UPDATE reveals them all."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="batches")
    visible = models.BooleanField(default=False)
    report = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)


class Revealed(models.Manager):
    """Leaves out the rows of unfinished imports."""

    def get_queryset(self) -> Any:
        return super().get_queryset().exclude(batch__in=Batch.objects.filter(visible=False))


class Conversation(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="conversations")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")
    key = models.TextField()  # its id in the source and in exports
    digest = models.CharField(max_length=32)  # of speakers and text
    split = models.CharField(max_length=5, blank=True, choices=[(split, split) for split in SPLITS])
    supplied_split = models.CharField(max_length=5, blank=True)  # as imported
    group = models.TextField(blank=True)
    tagset = models.TextField(blank=True)
    spoken = models.BooleanField(default=False)
    utterance_count = models.PositiveIntegerField()
    mention_count = models.PositiveIntegerField()

    objects = Revealed()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_conversation_per_key")]
        # With the batch in them, these answer without reading a row.
        indexes = [
            models.Index(fields=["corpus", "digest", "split", "batch"], name="conversation_by_digest"),
            models.Index(
                fields=["corpus", "split", "batch", "utterance_count", "mention_count"],
                name="conversation_by_split",
            ),
            models.Index(
                fields=["corpus", "group", "split", "batch"],
                condition=~Q(group=""),
                name="conversation_by_group",
            ),
        ]


class Utterance(models.Model):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="utterances", db_index=False)
    position = models.PositiveIntegerField()  # from 0
    speaker = models.TextField()
    role = models.TextField()
    text = models.TextField(blank=True)
    act = models.TextField(blank=True)
    details = models.JSONField(null=True)  # the turn's other optional keys: words, times, addressee

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conversation", "position"], name="one_utterance_per_position")
        ]
        indexes = [models.Index(fields=["speaker"], name="utterance_by_speaker")]


class Mention(models.Model):
    """One you-form. Ids rise in reading order; offsets count code points."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="mentions")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="mentions")
    utterance = models.ForeignKey(Utterance, models.CASCADE, related_name="mentions", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    marker = models.BooleanField(default=False)  # "you know" as a discourse marker
    gold = models.CharField(max_length=10, blank=True, choices=SENSE_CHOICES)  # kept by annotation.gold
    prosody = models.JSONField(null=True)  # measured when audio is attached

    objects = Revealed()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["utterance", "start"], name="one_mention_per_offset"),
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="mention_is_not_empty"),
            models.CheckConstraint(condition=Q(gold__in=["", *SENSES]), name="gold_is_a_sense"),
        ]
        # SQLite uses a partial index only for a query that repeats its condition: `exclude(gold="")`.
        indexes = [
            models.Index(fields=["corpus", "gold", "batch"], condition=~Q(gold=""), name="mention_with_gold"),
        ]
