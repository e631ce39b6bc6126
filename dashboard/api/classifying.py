"""Using one classifier: on dialogue that is sent, and to find gold labels worth a second look."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from dashboard.api.predictions import ExcerptSerializer
from dashboard.api.training import valid
from dashboard.api.within import actor_of
from dashboard.classifiers.classifying import MOST_MENTIONS, as_record, classify
from modeling.dialogue import SENSES
from worker import misjudged
from worker.runs import get_run


class DialogueSerializer(serializers.Serializer):
    text = serializers.CharField(
        required=False,
        help_text=f"“Speaker: text” lines or the exchange format, with up to {MOST_MENTIONS} mentions.",
    )
    file = serializers.FileField(required=False, help_text="Or a file in any format that can be imported.")


class PredictedMentionSerializer(serializers.Serializer):
    conversation = serializers.CharField()
    turn = serializers.IntegerField(help_text="Counted from 0.")
    speaker = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    form = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    probability = serializers.FloatField(help_text="Of that label.")
    marker = serializers.BooleanField(
        help_text="“You know” as a discourse marker, which the paper leaves out."
    )
    text = serializers.CharField()


class RecheckFilters(serializers.Serializer):
    min_confidence = serializers.FloatField(
        min_value=0, max_value=1, default=misjudged.CONFIDENT, help_text="0 gives every error."
    )
    gold = serializers.ChoiceField(["referential", *SENSES], required=False)
    label = serializers.ChoiceField(["referential", *SENSES], required=False)  # type: ignore[assignment]
    measured = serializers.BooleanField(
        default=False, help_text="Only the mentions that the run's metrics count."
    )


class MisjudgedSerializer(serializers.Serializer):
    mention = serializers.IntegerField(source="misjudged.id")
    gold = serializers.CharField(source="misjudged.gold")
    label = serializers.CharField(source="misjudged.label")  # type: ignore[assignment]
    probability = serializers.FloatField(source="misjudged.probability", allow_null=True)
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    utterance = ExcerptSerializer(source="excerpt")
    referred = serializers.BooleanField(help_text="It is waiting for adjudication.")
    adjudicated = serializers.BooleanField()


class SentSerializer(serializers.Serializer):
    sent = serializers.IntegerField()


class Predict(generics.GenericAPIView):
    filter_backends, pagination_class = [], None

    @extend_schema(request=DialogueSerializer, responses=PredictedMentionSerializer(many=True))
    def post(self, request: Request, pk: int) -> Response:
        """Classify each mention in some dialogue. Nothing is stored."""
        run = get_run(actor_of(request), pk)
        _, predicted = classify(run, **valid(DialogueSerializer, request.data))
        return Response(list(map(as_record, predicted)))


class Recheck(generics.GenericAPIView):
    filter_backends = []

    @extend_schema(parameters=[RecheckFilters], responses=MisjudgedSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Gold labels that the run's held-out predictions contradict, the surest first."""
        run, asked = get_run(actor_of(request), pk), RecheckFilters(data=request.query_params)
        asked.is_valid(raise_exception=True)
        page = self.paginate_queryset(misjudged.of_run(run, **asked.validated_data)) or []
        return self.get_paginated_response(
            MisjudgedSerializer(misjudged.in_context(run.corpus, page), many=True).data
        )

    @extend_schema(request=RecheckFilters, responses=SentSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Send those mentions to adjudication."""
        actor = actor_of(request)
        run = get_run(actor, pk)
        return Response(
            {"sent": misjudged.send_to_adjudication(actor, run, **valid(RecheckFilters, request.data))}
        )


urlpatterns = [
    path("runs/<int:pk>/predict/", Predict.as_view(), name="predict"),
    path("runs/<int:pk>/recheck/", Recheck.as_view(), name="recheck"),
]
