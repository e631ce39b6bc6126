"""A corpus's prediction sets, and its action-item candidates."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import predictions
from annotation.access import Right
from annotation.action_items import ActionItems
from annotation.models import PredictionSet
from dashboard.api.jobs import JobSerializer
from dashboard.api.mentions import COUNT, SearchPagination
from dashboard.api.training import accepted, id_field, valid
from dashboard.api.within import InCorpus, actor_of
from dashboard.classifiers.action_items import download
from worker import classifiers
from worker.runs import get_run


class PredictionSetSerializer(serializers.ModelSerializer):
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Mentions by predicted label.")

    class Meta:
        model = PredictionSet
        fields = ("id", "title", "task", "counts", "created_at")


class ApplySerializer(serializers.Serializer):
    run = id_field(help_text="A classifier, from this corpus or another.")


class SaidSerializer(serializers.Serializer):
    speaker = serializers.CharField()
    text = serializers.CharField()


class ExcerptSerializer(SaidSerializer):
    conversation = serializers.IntegerField()
    key = serializers.CharField(help_text="The conversation's own id.")
    position = serializers.IntegerField()
    addressee = serializers.CharField()
    before = SaidSerializer(many=True)
    after = SaidSerializer(many=True)


class ReferenceSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]
    probability = serializers.FloatField(allow_null=True, help_text="Null where the label is gold.")


class ActionItemSerializer(serializers.Serializer):
    utterance = ExcerptSerializer(source="excerpt")
    mentions = ReferenceSerializer(many=True)


class ActionItemFilters(serializers.Serializer):
    predictions = id_field(
        required=False, help_text="The set to use where there is no gold; by default the newest."
    )
    min_confidence = serializers.FloatField(min_value=0, max_value=1, required=False)
    speaker = serializers.CharField(required=False)
    conversation = serializers.CharField(required=False, help_text="Any part of its own id.")
    export = serializers.ChoiceField(["csv"], required=False, help_text="The whole list as a file.")


class PredictionSets(InCorpus):
    @extend_schema(responses=PredictionSetSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Newest first. The list of mentions filters and exports by them."""
        page = self.paginate_queryset(predictions.applied_sets(self.corpus(Right.SEE_LABELS)))
        return self.get_paginated_response(PredictionSetSerializer(page, many=True).data)

    @extend_schema(request=ApplySerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Apply a classifier to every mention of the corpus."""
        actor, corpus = actor_of(request), self.corpus(Right.MANAGE)
        run = get_run(actor, valid(ApplySerializer, request.data)["run"])
        return accepted(classifiers.apply(actor, run, corpus).queue())


class OnePredictionSet(InCorpus):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, prediction_set: int) -> Response:
        sets = predictions.applied_sets(self.corpus(Right.MANAGE))
        predictions.delete(actor_of(request), get_object_or_404(sets, pk=prediction_set))
        return Response(status=204)


class ActionItemList(InCorpus):
    pagination_class = SearchPagination

    @extend_schema(parameters=[ActionItemFilters, COUNT], responses=ActionItemSerializer(many=True))
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """Utterances with a referential "you", by gold or else by prediction."""
        corpus, asked = self.corpus(Right.SEE_LABELS), ActionItemFilters(data=request.query_params)
        asked.is_valid(raise_exception=True)
        export = asked.validated_data.pop("export", "")
        items = ActionItems(actor_of(request), corpus, **asked.validated_data)
        if export:
            return download(items)
        page = items.candidates(self.paginate_queryset(items.utterance_ids()) or [])
        return self.get_paginated_response(ActionItemSerializer(page, many=True).data)


urlpatterns = [
    path("corpora/<int:pk>/predictions/", PredictionSets.as_view(), name="prediction-sets"),
    path(
        "corpora/<int:pk>/predictions/<int:prediction_set>/",
        OnePredictionSet.as_view(),
        name="prediction-set",
    ),
    path("corpora/<int:pk>/action-items/", ActionItemList.as_view(), name="action-items"),
]
