"""The paper's tables for a corpus."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import Right, get_corpus
from dashboard.api.figures import FigureSerializer
from dashboard.api.jobs import JobSerializer
from dashboard.api.training import accepted, id_field, valid
from dashboard.api.within import InCorpus, actor_of
from dashboard.classifiers.report import as_record, opened, tables
from dashboard.tables import FORMATS, download
from modeling.errors import InputError
from worker import classifiers


class PaperReportSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class AblationRowSerializer(serializers.Serializer):
    features = serializers.CharField()
    oracle = serializers.BooleanField()
    figures = serializers.DictField(child=FigureSerializer())


class AblationSerializer(serializers.Serializer):
    title = serializers.CharField()
    rows = AblationRowSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class WholePaperReportSerializer(PaperReportSerializer):
    counts = serializers.DictField(
        child=serializers.DictField(child=serializers.IntegerField()), help_text="Table 1."
    )
    ablation = AblationSerializer(help_text="Table 3.")
    prosodic = AblationSerializer(help_text="Table 4.")
    contrasts = serializers.ListField(child=serializers.DictField(), help_text="Table 5.")
    mistakes = serializers.ListField(child=serializers.DictField(), help_text="Section 7.")
    mistaken_features = serializers.CharField()
    transfers = AblationSerializer(many=True, help_text="Section 8.")


class StartPaperReportSerializer(serializers.Serializer):
    other = id_field(required=False, help_text="A second corpus to train and test on, for section 8.")


class TableChoice(serializers.Serializer):
    export = serializers.ChoiceField(list(FORMATS), required=False, help_text="One table as a file.")
    table = serializers.CharField(default="table-3")


class PaperReports(InCorpus):
    @extend_schema(responses=PaperReportSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        page = self.paginate_queryset(self.corpus(Right.SEE_LABELS).paper_reports.defer("content"))
        return self.get_paginated_response(PaperReportSerializer(page, many=True).data)

    @extend_schema(request=StartPaperReportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Run the paper's experiments. The job's result names the report."""
        actor, corpus = actor_of(request), self.corpus(Right.MANAGE)
        other = valid(StartPaperReportSerializer, request.data).get("other")
        return accepted(
            classifiers.report(actor, corpus, get_corpus(actor, other) if other else None).queue()
        )


class OnePaperReport(InCorpus):
    @extend_schema(parameters=[TableChoice], responses=WholePaperReportSerializer)
    def get(self, request: Request, pk: int, report: int) -> HttpResponseBase:
        stored = get_object_or_404(self.corpus(Right.SEE_LABELS).paper_reports, pk=report)
        asked = valid(TableChoice, request.query_params)
        if "export" not in asked:
            return Response(as_record(actor_of(request), stored))
        shown = tables(opened(actor_of(request), stored))
        if asked["table"] not in shown:
            raise InputError(f"There is no table {asked['table']!r}. The tables are: {', '.join(shown)}.")
        return download(shown[asked["table"]], asked["export"])


urlpatterns = [
    path("corpora/<int:pk>/reports/", PaperReports.as_view(), name="paper-reports"),
    path("corpora/<int:pk>/reports/<int:report>/", OnePaperReport.as_view(), name="paper-report"),
]
