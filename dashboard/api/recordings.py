"""Audio: attaching it to conversations, and playing utterances."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import audio
from annotation.access import Right
from annotation.models import Recording, Utterance
from dashboard.api.jobs import JobSerializer
from dashboard.api.training import accepted, valid
from dashboard.api.within import AnyAccept, InCorpus, actor_of
from worker import classifiers


class RecordingSerializer(serializers.ModelSerializer):
    key = serializers.CharField(source="conversation.key")
    measured = serializers.IntegerField(help_text="How many mentions have prosody from it.")

    class Meta:
        model = Recording
        fields = ("id", "conversation", "key", "name", "seconds", "measured")


class AudioSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), help_text="Named after their conversations.")
    conversation = serializers.CharField(default="", help_text="Or, for one file, its conversation's own id.")


class Recordings(InCorpus):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(responses=RecordingSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        page = self.paginate_queryset(audio.recordings_of(self.corpus()))
        return self.get_paginated_response(RecordingSerializer(page, many=True).data)

    @extend_schema(request=AudioSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Attach audio and measure prosody. A conversation's earlier recording is replaced."""
        corpus, given = self.corpus(Right.MANAGE), valid(AudioSerializer, request.data)
        return accepted(
            classifiers.attach_audio(actor_of(request), corpus, given["files"], given["conversation"])
        )


class OneRecording(InCorpus):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, recording: int) -> Response:
        corpus = self.corpus()
        audio.detach(actor_of(request), corpus, get_object_or_404(audio.recordings_of(corpus), pk=recording))
        return Response(status=204)


class Clip(InCorpus):
    content_negotiation_class = AnyAccept

    @extend_schema(responses={(200, "audio/wav"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, utterance: int) -> HttpResponse:
        """One utterance, cut from its conversation's recording."""
        recorded = Utterance.objects.filter(
            conversation__corpus=self.corpus(), conversation__recording__isnull=False
        )
        return HttpResponse(audio.clip(get_object_or_404(recorded, pk=utterance)), content_type="audio/wav")


urlpatterns = [
    path("corpora/<int:pk>/recordings/", Recordings.as_view(), name="recordings"),
    path("corpora/<int:pk>/recordings/<int:recording>/", OneRecording.as_view(), name="recording"),
    path("corpora/<int:pk>/utterances/<int:utterance>/audio/", Clip.as_view(), name="clip"),
]
