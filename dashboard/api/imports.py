"""Uploads, their previews, and the reports of finished imports."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from django.core.files import File
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import Right
from annotation.formats.base import Reading
from annotation.formats.preview import preview
from dashboard.api.jobs import JobSerializer
from dashboard.api.within import InCorpus, actor_of
from modeling.errors import InputError
from worker import uploads
from worker.models import Upload


class ChoicesSerializer(serializers.Serializer):
    format = serializers.CharField(
        default="", allow_blank=True, help_text="Recognised from the content if empty."
    )
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True, max_length=200),
        default=dict,
        help_text="A table's header for each field; in a form, `columns.text=Message`.",
    )


class FilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), help_text="Send a folder as an archive.")


class ImportSerializer(ChoicesSerializer):
    files = serializers.ListField(child=serializers.FileField(), default=list, help_text="Or give `upload`.")
    upload = serializers.IntegerField(min_value=1, max_value=2**62, required=False)


class NewCorpusSerializer(ImportSerializer):
    name = serializers.CharField(max_length=100)


class SkipSerializer(serializers.Serializer):
    file = serializers.CharField()
    line = serializers.IntegerField(allow_null=True)
    reason = serializers.CharField()
    detail = serializers.CharField()


class ReadingSerializer(serializers.Serializer):
    formats = serializers.DictField(child=serializers.IntegerField(), help_text="Files read, by format.")
    skipped = serializers.DictField(child=serializers.IntegerField(), help_text="Counts by reason.")
    skips = SkipSerializer(many=True, help_text="The first hundred for each reason.")


class PreviewSerializer(ReadingSerializer):
    upload = serializers.IntegerField()
    problem = serializers.CharField(help_text="Why the import would fail; empty if nothing is wrong so far.")
    conversations = serializers.ListField(child=serializers.DictField(), help_text="In the exchange format.")
    headers = serializers.ListField(child=serializers.CharField())
    columns = serializers.DictField(child=serializers.CharField(), source="guessed")


class ImportReportSerializer(ReadingSerializer):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    sources = serializers.ListField(child=serializers.CharField())
    conversations = serializers.IntegerField()
    utterances = serializers.IntegerField()
    mentions = serializers.IntegerField()
    labels = serializers.IntegerField()
    duplicated = serializers.IntegerField(default=0, help_text="Conversations with a copy in another split.")


def queue_import(
    request: Request,
    name: str,
    files: Sequence[File],
    format: str,
    columns: Mapping[str, str],
    upload: int = 0,
) -> Response:
    actor = actor_of(request)
    waiting = _upload(request, upload) if upload else uploads.receive(actor, files)
    try:
        job = uploads.start_import(actor, waiting, name, format, columns)
    except InputError:
        if not upload:
            uploads.discard(waiting)
        raise
    return Response(JobSerializer(job, context={"request": request}).data, status=202)


def _upload(request: Request, pk: int) -> Upload:
    return get_object_or_404(Upload, pk=pk, user=actor_of(request))


def _preview(upload: Upload, reading: Reading) -> dict[str, Any]:
    seen = preview(uploads.sources_of(upload), reading)
    shown = {
        "upload": upload.pk,
        "problem": seen.problem,
        "conversations": msgspec.to_builtins(seen.conversations),
    }
    return PreviewSerializer(vars(reading) | shown).data


class Uploads(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=FilesSerializer, responses={201: PreviewSerializer})
    def post(self, request: Request) -> Response:
        """Keep files for a day, and show how their start would be read."""
        given = FilesSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        upload = uploads.receive(actor_of(request), given.validated_data["files"])
        return Response(_preview(upload, Reading()), status=201)


class OneUpload(APIView):
    @extend_schema(operation_id="uploads_preview", request=ChoicesSerializer, responses=PreviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The preview with another format or other columns."""
        upload, given = _upload(request, pk), ChoicesSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        return Response(_preview(upload, Reading(**given.validated_data)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        uploads.discard(_upload(request, pk))
        return Response(status=204)


class Imports(InCorpus):
    serializer_class = ImportReportSerializer

    @extend_schema(responses=ImportReportSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        batches = self.paginate_queryset(
            self.corpus(Right.SEE_LABELS).batches.filter(visible=True).order_by("-pk")
        )
        reports = [batch.report | {"id": batch.pk, "created_at": batch.created_at} for batch in batches or ()]
        return self.get_paginated_response(ImportReportSerializer(reports, many=True).data)

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        corpus, given = self.corpus(Right.MANAGE), ImportSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        return queue_import(request, corpus.name, **given.validated_data)


urlpatterns = [
    path("uploads/", Uploads.as_view(), name="uploads"),
    path("uploads/<int:pk>/", OneUpload.as_view(), name="upload"),
    path("corpora/<int:pk>/imports/", Imports.as_view(), name="imports"),
]
