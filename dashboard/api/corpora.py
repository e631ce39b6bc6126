"""Corpora, and what goes into and comes out of them."""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import corpora_for
from annotation.browsing import Sight
from annotation.models import Corpus
from dashboard import exports
from dashboard.api.imports import NewCorpusSerializer, queue_import
from dashboard.api.jobs import JobSerializer
from dashboard.api.within import AnyAccept, InCorpus, actor_of
from dashboard.searching import MentionFilters, filters_in
from worker import deletion, jobs


class CorpusSerializer(serializers.ModelSerializer):
    conversations = serializers.IntegerField(source="conversation_count")
    utterances = serializers.IntegerField(source="utterance_count")
    mentions = serializers.IntegerField(source="mention_count")

    class Meta:
        model = Corpus
        fields = ["id", "name", "conversations", "utterances", "mentions", "created_at"]


def _counts(help_text: str) -> serializers.DictField:
    return serializers.DictField(
        child=serializers.DictField(child=serializers.IntegerField()), help_text=help_text
    )


class CorpusDetailSerializer(CorpusSerializer):
    tally = _counts(
        "Conversations by `turns`; turns by `words`, `roles` and `acts`. Lengths keep two digits."
    )
    labels = _counts("Latest labels by annotator and class; your own only, if you label blind.")
    gold = serializers.DictField(child=serializers.IntegerField(), help_text="Mentions by gold label.")

    class Meta(CorpusSerializer.Meta):
        fields = [*CorpusSerializer.Meta.fields, "tally", "labels", "gold"]


class Corpora(generics.ListAPIView):
    serializer_class = CorpusSerializer
    queryset = Corpus.objects.none()
    filterset_fields = ["name"]

    def get_queryset(self) -> QuerySet[Corpus]:
        return corpora_for(actor_of(self.request)).order_by("pk")

    @extend_schema(request=NewCorpusSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Import files into the corpus of this name, which the job makes if there is none."""
        given = NewCorpusSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        return queue_import(request, **given.validated_data)


class OneCorpus(InCorpus):
    @extend_schema(responses=CorpusDetailSerializer)
    def get(self, request: Request, pk: int) -> Response:
        corpus = self.corpus()
        sight = Sight(actor_of(request), corpus)
        labels = {annotator.name: counts for annotator, counts in sight.label_counts().items()}
        return Response(
            CorpusDetailSerializer(vars(corpus) | {"labels": labels, "gold": sight.gold_counts()}).data
        )

    @extend_schema(
        parameters=[OpenApiParameter("confirm", required=True, description="The corpus's name.")],
        responses={202: JobSerializer},
    )
    def delete(self, request: Request, pk: int) -> Response:
        """The corpus is gone at once, with its labels and runs. The job frees their space."""
        order = deletion.hide(actor_of(request), self.corpus(), request.query_params.get("confirm", ""))
        return Response(JobSerializer(jobs.submit(*order), context={"request": request}).data, status=202)


class Export(InCorpus):
    content_negotiation_class = AnyAccept

    @extend_schema(
        parameters=[OpenApiParameter("export", enum=list(exports.EXPORTS), default="jsonl"), MentionFilters],
        responses={(200, export.media_type): OpenApiTypes.BINARY for export in exports.EXPORTS.values()},
    )
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The filters apply to csv and xlsx."""
        corpus, query = self.corpus(), request.query_params
        return exports.download(actor_of(request), corpus, query.get("export", "jsonl"), filters_in(query))


urlpatterns = [
    path("corpora/", Corpora.as_view(), name="corpora"),
    path("corpora/<int:pk>/", OneCorpus.as_view(), name="corpus"),
    path("corpora/<int:pk>/export/", Export.as_view(), name="export"),
]
