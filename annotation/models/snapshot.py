from django.db import models

from annotation.models.corpus import Corpus


class Snapshot(models.Model):
    """Conversations as they were when a run began, with their splits. The file is never changed."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="snapshots")
    labelled = models.BooleanField()  # only the conversations that have gold, with their mentions
    digest = models.CharField(max_length=64)  # SHA-256 of the file
    file = models.TextField()  # its name in storage
    membership = models.CharField(max_length=64)  # a digest of which conversations, in which splits
    conversation_count = models.PositiveIntegerField()
    utterance_count = models.PositiveIntegerField()
    gold_count = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "digest"], name="one_snapshot_per_content")]

    def __str__(self) -> str:
        return self.digest[:8]
