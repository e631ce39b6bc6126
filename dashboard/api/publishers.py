"""Corpora that can be fetched from their publishers."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.publishers import PUBLISHERS, Publisher
from dashboard.api.jobs import JobSerializer
from dashboard.api.within import actor_of
from worker import jobs
from worker.kinds import fetching


class PublisherSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    about = serializers.CharField()
    credit = serializers.CharField()
    licence = serializers.CharField()
    url = serializers.CharField()


class FetchSerializer(serializers.Serializer):
    publisher = serializers.ChoiceField(list(PUBLISHERS))
    name = serializers.CharField(
        max_length=100, default="", help_text="Of the corpus; the publisher's by default."
    )


class Publishers(generics.ListAPIView):
    serializer_class = PublisherSerializer
    filter_backends = []

    def get_queryset(self) -> list[Publisher]:  # type: ignore[override]
        return list(PUBLISHERS.values())

    @extend_schema(request=FetchSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Fetch and import one of them."""
        asked = FetchSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        job = jobs.submit(*fetching.order(actor_of(request), **asked.validated_data))
        return Response(JobSerializer(job, context={"request": request}).data, status=202)


urlpatterns = [path("publishers/", Publishers.as_view(), name="publishers")]
