"""Blind review. A study's systems are its runs, numbered from 0, and then any control (the true turn)."""

import secrets

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from worker.models import Prompt, ReplySet

TRUE_TURN = "True turn"


def new_secret() -> str:
    return secrets.token_hex(16)


class Study(models.Model):
    replies = models.OneToOneField(ReplySet, models.CASCADE, primary_key=True, related_name="study")
    name = models.CharField(max_length=100)
    compared = models.PositiveIntegerField()  # the first contexts ask which is better; the rest, which role
    control = models.BooleanField()
    secret = models.CharField(max_length=32, default=new_secret)  # decides each rater's order and sides
    closed = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "studies"

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.replies.corpus_id, self.pk])

    @property
    def state(self) -> str:
        return "Closed" if self.closed else "Open" if self.replies.ready else "Being prepared"

    @property
    def systems(self) -> list[str]:
        return [run["title"] for run in self.replies.runs] + [TRUE_TURN] * self.control

    @property
    def question_count(self) -> int:
        return question_count(len(self.systems), self.compared, self.replies.size - self.compared)


def question_count(systems: int, compared: int, role_contexts: int) -> int:
    return compared * systems * (systems - 1) // 2 + role_contexts * systems


class Rater(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="raters", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    name = models.TextField()  # outlives the account
    handed_in = models.BooleanField(default=False)

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_rater_per_account")]


class Answer(models.Model):
    """A comparison of two systems' replies, or a guess at the role of one system's reply."""

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="answers", db_index=False)
    number = models.PositiveIntegerField()  # of the question in this rater's order, from 1
    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="+")
    left = models.PositiveSmallIntegerField()
    right = models.PositiveSmallIntegerField(null=True)  # null in a question about the role
    role = models.TextField()  # that the replies were written for
    choice = models.TextField()  # "left", "right" or "tie"; or the role guessed
    answered_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["rater", "number"], name="one_answer_per_question"),
            models.CheckConstraint(
                condition=Q(right=None) | (Q(choice__in=["left", "right", "tie"]) & ~Q(left=F("right"))),
                name="comparison_is_of_two_systems",
            ),
        ]
