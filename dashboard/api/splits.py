"""A corpus's train, dev and test parts."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import splits
from annotation.access import Right
from dashboard.api.within import InCorpus, actor_of


class NewSplitSerializer(serializers.Serializer):
    by = serializers.ChoiceField(splits.WAYS)
    seed = serializers.IntegerField(default=0, min_value=0, max_value=2**31 - 1)
    dev = serializers.FloatField(default=0.1, min_value=0, max_value=1)
    test = serializers.FloatField(default=0.1, min_value=0, max_value=1)


class PartSerializer(serializers.Serializer):
    split = serializers.CharField()
    conversations = serializers.IntegerField()
    utterances = serializers.IntegerField()
    mentions = serializers.IntegerField()


class CopySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    key = serializers.CharField()
    split = serializers.CharField()


class SplitsSerializer(serializers.Serializer):
    parts = PartSerializer(many=True)
    duplicated = serializers.IntegerField(help_text="Conversations that have a copy in another split.")
    duplicates = serializers.ListField(child=CopySerializer(many=True), help_text="The first fifty.")
    divided_groups = serializers.IntegerField(help_text="Groups that stand in more than one split.")


class Splits(InCorpus):
    @extend_schema(responses=SplitsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(splits.describe(self.corpus()))

    @extend_schema(request=NewSplitSerializer, responses=SplitsSerializer)
    def put(self, request: Request, pk: int) -> Response:
        corpus, asked = self.corpus(Right.MANAGE), NewSplitSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        splits.assign(actor_of(request), corpus, **asked.validated_data)
        return Response(splits.describe(corpus))


urlpatterns = [path("corpora/<int:pk>/splits/", Splits.as_view(), name="splits")]
