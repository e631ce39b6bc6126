"""The queue, and the items and context that the labelling screen loads."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import items, progress, queue
from annotation.plans import plan_of
from dashboard.api.items import DealtSerializer, ItemsSerializer, PassageSerializer
from dashboard.api.labels import IdField
from dashboard.api.within import InCorpus, actor_of
from dashboard.retraining import retrain_if_due

MOST_ITEMS = 500


def ids(text: str, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=IdField(), max_length=MOST_ITEMS, help_text=text, **options)


def parsed(serializer: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    form = serializer(data=data)
    form.is_valid(raise_exception=True)
    return form.validated_data


class DealSerializer(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=MOST_ITEMS, default=20)
    have = ids("Mentions whose items you need not be sent again.", default=list)
    skip = ids("Mentions to pass over.", default=list)


class LeaveSerializer(serializers.Serializer):
    keep = ids("Mentions whose labels you have yet to send.", default=list)


class StandingSerializer(serializers.Serializer):
    labelled = serializers.IntegerField()
    skipped = serializers.IntegerField()
    left = serializers.IntegerField()


class ItemsQuery(serializers.Serializer):
    mention = ids("Repeat it for each mention.", min_length=1)
    adjudicating = serializers.BooleanField(default=False, help_text="Include everyone's labels.")


class PassageQuery(serializers.Serializer):
    conversation = IdField()
    start = serializers.IntegerField(min_value=0, max_value=2**30, default=0)
    count = serializers.IntegerField(min_value=1, max_value=1000, default=50)
    adjudicating = serializers.BooleanField(default=False)


@extend_schema(tags=["labelling"])
class Queue(InCorpus):
    @extend_schema(responses=StandingSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """How much you have done, and how much is left for you."""
        return Response(progress.standing(actor_of(request), self.corpus()))

    @extend_schema(request=DealSerializer, responses=DealtSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Your next mentions. They are held for you for ten minutes, and come first when you ask again."""
        corpus = self.corpus()
        asked = parsed(DealSerializer, request.data)
        dealt = queue.deal(actor_of(request), corpus, asked["count"], asked["skip"])
        if plan_of(corpus).uses_classifier:
            retrain_if_due(corpus)
        have = set(asked["have"])
        return Response(
            {"queue": dealt, **items.items(actor_of(request), corpus, [pk for pk in dealt if pk not in have])}
        )


class Leave(InCorpus):
    @extend_schema(request=LeaveSerializer, responses={204: None}, tags=["labelling"])
    def post(self, request: Request, pk: int) -> Response:
        """Give back the mentions that you hold."""
        queue.leave(actor_of(request), self.corpus(), **parsed(LeaveSerializer, request.data))
        return Response(status=204)


class Revisit(InCorpus):
    @extend_schema(request=None, responses={204: None}, tags=["labelling"])
    def post(self, request: Request, pk: int) -> Response:
        """Put the mentions that you skipped back in your queue."""
        queue.revisit(actor_of(request), self.corpus())
        return Response(status=204)


class Items(InCorpus):
    @extend_schema(parameters=[ItemsQuery], responses=ItemsSerializer, tags=["labelling"])
    def get(self, request: Request, pk: int) -> Response:
        """Any mentions in their context, with your own labels."""
        corpus = self.corpus()
        asked = parsed(ItemsQuery, request.query_params)
        return Response(items.items(actor_of(request), corpus, asked["mention"], asked["adjudicating"]))


class Passages(InCorpus):
    pagination_class = None

    @extend_schema(parameters=[PassageQuery], responses=PassageSerializer(many=True), tags=["labelling"])
    def get(self, request: Request, pk: int) -> Response:
        """More context."""
        corpus = self.corpus()
        return Response(
            items.passage(actor_of(request), corpus, **parsed(PassageQuery, request.query_params))
        )


urlpatterns = [
    path("corpora/<int:pk>/queue/", Queue.as_view(), name="queue"),
    path("corpora/<int:pk>/queue/leave/", Leave.as_view(), name="queue-leave"),
    path("corpora/<int:pk>/queue/revisit/", Revisit.as_view(), name="queue-revisit"),
    path("corpora/<int:pk>/items/", Items.as_view(), name="items"),
    path("corpora/<int:pk>/passages/", Passages.as_view(), name="passages"),
]
