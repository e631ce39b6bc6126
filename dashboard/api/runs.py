"""Trained runs, and what was measured of them."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from annotation.access import get_corpus
from annotation.models import Snapshot
from dashboard.api.figures import FigureSerializer
from dashboard.api.jobs import JobSerializer
from dashboard.api.models import SettingsField
from dashboard.api.training import EvaluateSerializer, RerunSerializer, TrainSerializer, accepted, valid
from dashboard.api.within import AnyAccept, actor_of
from dashboard.run_filter import RunFilter
from worker import artifacts, evaluating, runs, training
from worker.models import Evaluation, Run


class MetricsField(serializers.DictField):
    child = FigureSerializer()

    def to_representation(self, value: Any) -> dict[str, Any]:
        return {name: figure.as_dict() for name, figure in value.items()}


class SnapshotSerializer(serializers.ModelSerializer):
    class Meta:
        model = Snapshot
        fields = (
            "id",
            "corpus",
            "digest",
            "conversation_count",
            "utterance_count",
            "gold_count",
            "created_at",
        )


class RunSerializer(serializers.ModelSerializer):
    title = serializers.CharField()
    corpus_name = serializers.CharField(source="corpus.name")
    snapshot = SnapshotSerializer()
    settings = SettingsField()
    metrics = MetricsField(source="evaluation.figures")

    class Meta:
        model = Run
        fields: tuple[str, ...] = (
            *(
                "id",
                "title",
                "name",
                "starred",
                "corpus",
                "corpus_name",
                "model",
                "family",
                "settings",
                "seed",
            ),
            *("snapshot", "job", "seconds", "created_at", "metrics"),
        )


class RunDetailSerializer(RunSerializer):
    notes = serializers.ListField(source="evaluation.notes", child=serializers.CharField())
    details = serializers.DictField(source="evaluation.details")

    class Meta(RunSerializer.Meta):
        fields = (*RunSerializer.Meta.fields, "notes", "details", "versions", "curves", "trials")


class RunChangeSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, allow_blank=True)
    starred = serializers.BooleanField(required=False)


class EvaluationSerializer(serializers.ModelSerializer):
    snapshot = SnapshotSerializer()
    metrics = MetricsField(source="figures")

    class Meta:
        model = Evaluation
        fields = (
            "id",
            "run",
            "snapshot",
            "from_training",
            "split",
            "scorer",
            "metrics",
            "notes",
            "details",
            "created_at",
        )


class RunViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Trained models, newest first. A run exists once its job has succeeded."""

    queryset = Run.objects.none()
    filterset_class = RunFilter
    content_negotiation_class = AnyAccept
    lookup_value_regex = "[0-9]{1,18}"

    @property
    def actor(self) -> User:
        return actor_of(self.request)

    def get_queryset(self) -> QuerySet[Run]:
        return runs.runs_for(self.actor).select_related("corpus", "snapshot").defer("curves", "trials")

    def get_object(self) -> Run:
        return runs.get_run(self.actor, int(self.kwargs["pk"]))

    def get_serializer_class(self) -> type[RunSerializer]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset) or []
        return runs.with_figures(page) if self.action == "list" else page

    @extend_schema(request=TrainSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Queue the training of one model. Once the job has succeeded, its `run` is the new run's id."""
        given = valid(TrainSerializer, request.data)
        corpus = get_corpus(self.actor, given.pop("corpus"))
        return accepted(
            training.request(self.actor, corpus, values=given.pop("settings", {}), **given).queue()
        )

    @extend_schema(request=RunChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Name or star a run."""
        run = self.get_object()
        runs.update(self.actor, run, **valid(RunChangeSerializer, request.data))
        return Response(RunDetailSerializer(run).data)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a run with its files and evaluations."""
        runs.delete(self.actor, self.get_object())
        return Response(status=204)

    @extend_schema(request=RerunSerializer, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def rerun(self, request: Request, pk: str) -> Response:
        """Train with the same settings, on the corpus as it is now."""
        run, given = self.get_object(), valid(RerunSerializer, request.data)
        return accepted(training.again(self.actor, run, **given).queue())

    @extend_schema(request=EvaluateSerializer, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def evaluate(self, request: Request, pk: str) -> Response:
        """Measure the run again. The result joins its `evaluations/`."""
        run, given = self.get_object(), valid(EvaluateSerializer, request.data)
        on = get_corpus(self.actor, given.pop("corpus")) if "corpus" in given else run.snapshot
        return accepted(evaluating.request(self.actor, [run], on, **given).queue())

    @extend_schema(responses=EvaluationSerializer(many=True), filters=False)
    @action(detail=True)
    def evaluations(self, request: Request, pk: str) -> Response:
        """Oldest first: the first is from training."""
        visible = runs.evaluations_for(self.actor).filter(run=self.get_object()).select_related("snapshot")
        return self.get_paginated_response(
            EvaluationSerializer(self.paginate_queryset(visible), many=True).data
        )

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def download(self, request: Request, pk: str) -> FileResponse:
        """The model's files, which `modeling` loads in a notebook."""
        run = self.get_object()
        return FileResponse(artifacts.archive(run), as_attachment=True, filename=f"run-{run.pk}.zip")


router = SimpleRouter()
router.register("runs", RunViewSet, "run")
urlpatterns = router.urls
