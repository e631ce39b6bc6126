"""Comparing runs."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, content_negotiation_class
from rest_framework.response import Response

from dashboard import tables
from dashboard.api.figures import FigureSerializer
from dashboard.api.jobs import JobSerializer
from dashboard.api.training import accepted
from dashboard.api.within import AnyAccept
from dashboard.comparison import summary
from dashboard.comparison.query import QuestionSerializer, question_in
from dashboard.comparison.tables import table_named
from worker.comparison import common_ground
from worker.comparison.question import answer


class DifferenceSerializer(FigureSerializer):
    """This row's value less the reference's."""

    p = serializers.FloatField(allow_null=True)
    corrected_p = serializers.FloatField(allow_null=True, help_text="By Holm's method, within this metric.")
    verdict = serializers.ChoiceField(["better", "worse", "same", "unclear"])
    sentence = serializers.CharField()


class ComparedScoreSerializer(FigureSerializer):
    spread = serializers.FloatField(allow_null=True, help_text="The standard deviation over seeds.")
    difference = DifferenceSerializer(allow_null=True)


class ComparedRowSerializer(serializers.Serializer):
    title = serializers.CharField()
    runs = serializers.ListField(child=serializers.IntegerField(), help_text="The seeds of one setting.")
    reference = serializers.BooleanField()
    metrics = serializers.DictField(child=ComparedScoreSerializer())


class PanelSerializer(serializers.Serializer):
    """Rows that were measured on the same items."""

    rows = ComparedRowSerializer(many=True)
    baselines = serializers.DictField(child=serializers.DictField(child=FigureSerializer()))
    why_apart = serializers.CharField(allow_blank=True, help_text="Why this is not part of the first panel.")
    conclusion = serializers.CharField(allow_blank=True, help_text="Which row leads on `metric`.")
    method = serializers.CharField()


class ComparisonSerializer(serializers.Serializer):
    metric = serializers.CharField()
    measured = serializers.ListField(child=serializers.CharField(), help_text="What `metric` can be.")
    panels = PanelSerializer(many=True)
    other_family = serializers.ListField(child=serializers.IntegerField(), help_text="Runs left out.")
    unmeasured = serializers.ListField(
        child=serializers.IntegerField(), help_text="Runs not evaluated there."
    )


EXPORT = [
    OpenApiParameter("export", enum=list(tables.FORMATS), description="Give one table in this format."),
    OpenApiParameter("table", description="scores (the default), differences, settings or published."),
]
FILES = {(200, media_type): OpenApiTypes.STR for _, _, media_type, _ in tables.FORMATS.values()}
starts_a_job = extend_schema(
    parameters=[QuestionSerializer], request=None, responses={202: JobSerializer}, tags=["runs"]
)


@extend_schema(
    parameters=[QuestionSerializer, *EXPORT],
    responses={(200, "application/json"): ComparisonSerializer, **FILES},
    tags=["runs"],
)
@api_view()
@content_negotiation_class(AnyAccept)
def compare(request: Any) -> HttpResponse:
    """Scores with intervals, and each difference from the reference with its paired test."""
    query = request.query_params
    comparison = answer(request.user, question_in(query))
    if export := query.get("export"):
        return tables.download(table_named(comparison, query.get("table", "scores")), export)
    return Response(summary.of(comparison))


@starts_a_job
@api_view(["POST"])
def evaluate(request: Any) -> Response:
    """Measure the runs on the reference's snapshot."""
    comparison = answer(request.user, question_in(request.query_params))
    return accepted(common_ground.evaluate(request.user, comparison).queue())


@starts_a_job
@api_view(["POST"])
def train(request: Any) -> Response:
    """Train the runs again on the reference's snapshot, with its vocabulary size or task."""
    comparison = answer(request.user, question_in(request.query_params))
    return accepted(common_ground.train(request.user, comparison).queue())


urlpatterns = [
    path("compare/", compare, name="compare"),
    path("compare/evaluate/", evaluate, name="compare-evaluate"),
    path("compare/train/", train, name="compare-train"),
]
