"""What several runs replied to the same test contexts. It outlives the runs, so it keeps their names."""

from django.db import models

from annotation.models import Corpus
from modeling.conversation.decoding import Decoding
from worker.models.job import Job


class ReplySet(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="reply_sets")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="reply_set")
    ready = models.BooleanField(default=False)
    blind = models.BooleanField(default=False)  # written for a review study, and shown only through it

    runs = models.JSONField()  # [{"id", "title"}]
    roles = models.JSONField()
    decoding = models.JSONField()  # every setting, defaults included
    seed = models.PositiveIntegerField()
    size = models.PositiveIntegerField()  # contexts
    classifier = models.TextField(blank=True)  # the "you" classifier behind the report
    report = models.JSONField(default=list)  # [{"source", "run", "role", "figures"}]
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    @property
    def method(self) -> Decoding:
        return Decoding.parse(self.decoding)


class Prompt(models.Model):
    """One context, with the turn that really came next and the runs' replies."""

    reply_set = models.ForeignKey(ReplySet, models.CASCADE, related_name="prompts", db_index=False)
    position = models.PositiveIntegerField()  # from 0
    conversation = models.TextField()  # its id in the corpus
    cut = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    turns = models.JSONField()  # the last few before the cut: [{"speaker", "role", "text"}]
    role = models.TextField()  # of the true turn
    text = models.TextField()
    replies = models.JSONField()  # for each of the set's runs, role → text

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["reply_set", "position"], name="one_prompt_per_position")
        ]
