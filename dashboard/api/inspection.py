"""Looking inside a conversation model, and a corpus's role words."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from dashboard.api import inspection_shapes as shapes
from dashboard.api.generation import OfRun
from dashboard.api.training import valid
from dashboard.api.within import InCorpus
from dashboard.studio import inspection
from dashboard.studio.role_table import role_table
from worker.models import Run


class OfRuns(OfRun):
    def runs(self, against: int | None) -> list[Run]:
        return [self.run(), self.run(against)] if against else [self.run()]


class Surprise(OfRuns):
    @extend_schema(parameters=[shapes.SurpriseQuery], responses=shapes.SurpriseSerializer)
    def get(self, request: Request, pk: int) -> Response:
        asked = valid(shapes.SurpriseQuery, request.query_params)
        found = inspection.surprise_at(self.runs(asked.get("against")), asked["conversation"])
        return Response(shapes.SurpriseSerializer(found).data)


class RankingExamples(OfRuns):
    @extend_schema(parameters=[shapes.RankingQuery], responses=shapes.RankingExampleSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        from dashboard.studio.ranking import ranking_of

        query = shapes.RankingQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        found = ranking_of(self.runs(asked.get("against")), asked["scorer"])
        examples = map(found.describe, self.paginate_queryset(found.select(asked["show"])) or ())
        return self.get_paginated_response(shapes.RankingExampleSerializer(list(examples), many=True).data)


class Topics(OfRun):
    @extend_schema(parameters=[shapes.ConversationQuery], responses=shapes.TopicsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        run, asked = self.run(), valid(shapes.ConversationQuery, request.query_params)
        return Response(shapes.TopicsSerializer(inspection.topics_at(run, asked["conversation"])).data)


class RoleWords(InCorpus):
    @extend_schema(parameters=[shapes.RoleWordsQuery], responses=shapes.RoleTableSerializer)
    def get(self, request: Request, pk: int) -> Response:
        found = role_table(self.corpus(), **valid(shapes.RoleWordsQuery, request.query_params))
        return Response(shapes.RoleTableSerializer(found).data)


urlpatterns = [
    path("runs/<int:pk>/surprise/", Surprise.as_view(), name="surprise"),
    path("runs/<int:pk>/ranking-examples/", RankingExamples.as_view(), name="ranking-examples"),
    path("runs/<int:pk>/topics/", Topics.as_view(), name="topics"),
    path("corpora/<int:pk>/role-words/", RoleWords.as_view(), name="role-words"),
]
