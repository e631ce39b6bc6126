"""Search: mentions and utterances."""

from functools import partial
from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import mention_table, search
from annotation.browsing import Sight
from dashboard.api.conversations import SeenMentionSerializer, UtteranceSerializer
from dashboard.api.pagination import Pagination
from dashboard.api.within import InCorpus, actor_of
from dashboard.searching import MentionFilters, Results, UtteranceFilters, filters_in

COUNT = OpenApiParameter("count", enum=["all"], description="Count beyond 1,000 past this page.")


class SearchPagination(Pagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        self.django_paginator_class = partial(Results, query=request.query_params)  # type: ignore[assignment]
        return super().paginate_queryset(queryset, request, view)

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        response.data["count_is_exact"] = self.page.paginator.exact  # type: ignore[union-attr]
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        whole = super().get_paginated_response_schema(schema)
        whole["properties"]["count_is_exact"] = {"type": "boolean"}
        return whole


class FoundMentionSerializer(SeenMentionSerializer):
    conversation = serializers.IntegerField()
    key = serializers.CharField(help_text="The conversation's own id.")
    position = serializers.IntegerField()
    speaker = serializers.CharField()
    role = serializers.CharField()
    act = serializers.CharField()
    text = serializers.CharField()
    predicted = serializers.CharField(allow_null=True)
    confidence = serializers.FloatField(allow_null=True)


class FoundUtteranceSerializer(UtteranceSerializer):
    conversation = serializers.IntegerField(source="conversation_id")

    class Meta(UtteranceSerializer.Meta):
        fields = ["conversation", *UtteranceSerializer.Meta.fields]


class Mentions(InCorpus):
    serializer_class = FoundMentionSerializer
    pagination_class = SearchPagination

    @extend_schema(parameters=[MentionFilters, COUNT], responses=FoundMentionSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        sight, filters = Sight(actor_of(request), self.corpus()), filters_in(request.query_params)
        ids: Any = self.paginate_queryset(search.mentions(sight, filters))
        lines = mention_table.lines(sight, ids, search.prediction_set(sight, filters))
        rows = [vars(line) | vars(line.mention) for line in lines]
        return self.get_paginated_response(FoundMentionSerializer(rows, many=True).data)


class Utterances(InCorpus):
    serializer_class = FoundUtteranceSerializer
    pagination_class = SearchPagination

    @extend_schema(parameters=[UtteranceFilters, COUNT], responses=FoundUtteranceSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        corpus, filters = self.corpus(), filters_in(request.query_params)
        ids: Any = self.paginate_queryset(search.utterances(corpus, filters))
        found = search.load(ids)
        seen = Sight(actor_of(request), corpus).mentions_in(found)
        rows = [vars(utterance) | {"seen": seen[utterance.pk]} for utterance in found]
        return self.get_paginated_response(FoundUtteranceSerializer(rows, many=True).data)


urlpatterns = [
    path("corpora/<int:pk>/mentions/", Mentions.as_view(), name="mentions"),
    path("corpora/<int:pk>/utterances/", Utterances.as_view(), name="utterances"),
]
