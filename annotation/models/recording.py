from django.db import models

from annotation.models.corpus import Conversation


class Recording(models.Model):
    """A conversation's audio, stored as mono FLAC. Its utterances' and words' times count from its start."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="recording")
    name = models.TextField()  # of the file that was given
    file = models.TextField()  # in storage
    seconds = models.FloatField()
    measured = models.PositiveIntegerField()  # mentions whose prosody it gave
