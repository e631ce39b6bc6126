"""What jobs make with classifiers, besides runs."""

from django.db import models

from annotation.models import Corpus, PredictionSet
from worker.models.job import Job
from worker.models.run import Run


class Application(models.Model):
    """Where a prediction set came from. The predictions outlive the run."""

    predictions = models.OneToOneField(PredictionSet, models.CASCADE, primary_key=True, related_name="+")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="applications")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="applications")


class PaperReport(models.Model):
    """The tables of Gupta et al. 2007, computed on a corpus."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="paper_reports")
    other = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="+")  # of section 8
    content = models.JSONField()  # a modeling.you.report_tables.Report
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
