from django.conf import settings
from django.db import models


class Upload(models.Model):
    """Files that wait while their owner looks at the preview. The import job then takes them over."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    folder = models.TextField()  # in storage; its files are named by their place in `names`
    names = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)
