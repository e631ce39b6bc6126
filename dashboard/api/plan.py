"""The labelling plan, the guidelines, and progress against the plan."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import plans, progress
from annotation.access import Right, rights
from annotation.guidelines import LONGEST, guidelines
from annotation.models import Annotator, Corpus, Plan
from dashboard.api.queue import parsed
from dashboard.api.within import InCorpus, actor_of


class PlanSerializer(serializers.ModelSerializer):
    reference = serializers.SlugRelatedField(
        "name",
        queryset=Annotator.objects.none(),
        allow_null=True,
        required=False,
        help_text="An annotator whose labels are known answers, as adjudications are.",
    )

    class Meta:
        model = Plan
        fields = plans.SETTINGS


def plan_changes(corpus: Corpus, data: Any) -> PlanSerializer:
    form = PlanSerializer(data=data, partial=True)
    form.fields["reference"].queryset = corpus.annotators.all()  # type: ignore[attr-defined]
    return form


class GuidelinesSerializer(serializers.Serializer):
    guidelines = serializers.CharField(allow_blank=True, max_length=LONGEST, help_text="Markdown.")


class ScoreSerializer(serializers.Serializer):
    right = serializers.IntegerField()
    of = serializers.IntegerField()
    accuracy = serializers.FloatField()


class PersonSerializer(serializers.Serializer):
    annotator = serializers.CharField(source="annotator.name")
    count = serializers.IntegerField()
    mix = serializers.DictField(child=serializers.IntegerField())
    unsure = serializers.IntegerField()
    per_minute = serializers.FloatField(allow_null=True)
    last_label = serializers.DateTimeField(allow_null=True)
    checks = ScoreSerializer(allow_null=True, help_text="On hidden checks.")
    adjudicated = ScoreSerializer(allow_null=True, help_text="On what somebody else adjudicated.")


class CoverageSerializer(serializers.Serializer):
    mentions = serializers.IntegerField(help_text="In the plan.")
    finished = serializers.IntegerField(help_text="Those with all their labels.")
    places = serializers.IntegerField(help_text="Labels that the plan asks for.")
    filled = serializers.IntegerField()


class TeamProgressSerializer(serializers.Serializer):
    coverage = CoverageSerializer(allow_null=True, help_text="Null if you label blind.")
    people = PersonSerializer(many=True)


@extend_schema(tags=["team"])
class PlanView(InCorpus):
    serializer_class = PlanSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(PlanSerializer(plans.plan_of(self.corpus(Right.MANAGE))).data)

    def patch(self, request: Request, pk: int) -> Response:
        corpus = self.corpus(Right.MANAGE)
        form = plan_changes(corpus, request.data)
        form.is_valid(raise_exception=True)
        return Response(
            PlanSerializer(plans.change_plan(actor_of(request), corpus, **form.validated_data)).data
        )


@extend_schema(tags=["team"])
class Guidelines(InCorpus):
    serializer_class = GuidelinesSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response({"guidelines": guidelines(plans.plan_of(self.corpus()))})

    def put(self, request: Request, pk: int) -> Response:
        """An empty text brings back the built-in guidelines."""
        plans.change_plan(actor_of(request), self.corpus(), **parsed(GuidelinesSerializer, request.data))
        return self.get(request, pk)


@extend_schema(tags=["team"])
class TeamProgress(InCorpus):
    serializer_class = TeamProgressSerializer

    def get(self, request: Request, pk: int) -> Response:
        actor, corpus = actor_of(request), self.corpus()
        coverage = progress.coverage(actor, corpus) if Right.SEE_LABELS in rights(actor, corpus) else None
        return Response(
            TeamProgressSerializer({"coverage": coverage, "people": progress.people(actor, corpus)}).data
        )


urlpatterns = [
    path("corpora/<int:pk>/plan/", PlanView.as_view(), name="plan"),
    path("corpora/<int:pk>/guidelines/", Guidelines.as_view(), name="guidelines"),
    path("corpora/<int:pk>/progress/", TeamProgress.as_view(), name="progress"),
]
