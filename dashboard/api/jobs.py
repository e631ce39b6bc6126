from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import path
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from worker import jobs
from worker.models import Job
from worker.overview import overview
from worker.registry import unattended


class JobSerializer(serializers.ModelSerializer):
    user = serializers.CharField(source="user.username", allow_null=True)
    progress = serializers.FloatField(source="fraction", help_text="From 0 to 1.")
    seconds_left = serializers.SerializerMethodField()
    run = serializers.SerializerMethodField()
    result = serializers.DictField(help_text="What the job made. Its keys depend on the kind.")

    class Meta:
        model = Job
        fields: tuple[str, ...] = (
            *("id", "kind", "title", "queue", "corpus", "user", "parent", "state", "attempt", "progress"),
            *("message", "seconds_left", "error", "run", "result", "created_at", "started_at", "finished_at"),
        )

    def get_seconds_left(self, job: Job) -> int | None:
        return round(left.total_seconds()) if (left := job.time_left) else None

    def get_run(self, job: Job) -> int | None:
        return job.result.get("run")


class JobDetailSerializer(JobSerializer):
    no_worker = serializers.SerializerMethodField(help_text="No running worker could take this job.")
    points = serializers.ListField(child=serializers.DictField(child=serializers.FloatField()))

    class Meta(JobSerializer.Meta):
        fields = (*JobSerializer.Meta.fields, "no_worker", "points", "log")

    def get_no_worker(self, job: Job) -> bool:
        return unattended(job)


class JobFilter(filters.FilterSet):
    corpus = filters.NumberFilter("corpus__pk", min_value=1, max_value=2**63 - 1)
    parent = filters.NumberFilter("parent__pk", min_value=1, max_value=2**63 - 1)

    class Meta:
        model = Job
        fields = ["state", "kind", "queue"]


class JobViewSet(viewsets.ReadOnlyModelViewSet):
    """Work that runs in the background, newest first. Poll a job until its state is a final one."""

    queryset = Job.objects.none()
    filterset_class = JobFilter

    def get_queryset(self) -> QuerySet[Job]:
        visible = jobs.jobs_for(cast(User, self.request.user)).select_related("user").order_by("-id")
        return visible.defer("log", "points", "params") if self.action == "list" else visible

    def get_serializer_class(self) -> type[JobSerializer]:
        return JobDetailSerializer if self.action == "retrieve" else JobSerializer

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancel the job and the jobs that it started."""
        job = self.get_object()
        jobs.cancel(cast(User, request.user), job)
        return Response(JobSerializer(job).data)


class WorkerSerializer(serializers.Serializer):
    name = serializers.CharField()
    slots = serializers.DictField(child=serializers.IntegerField())
    started_at = serializers.DateTimeField()
    jobs = JobSerializer(many=True)
    other_jobs = serializers.IntegerField(help_text="Running jobs that you may not see.")


class QueueSerializer(serializers.Serializer):
    name = serializers.CharField()
    slots = serializers.IntegerField()
    running = serializers.IntegerField()
    queued = serializers.IntegerField()
    next = JobSerializer(many=True)


class WorkersSerializer(serializers.Serializer):
    workers = WorkerSerializer(many=True)
    queues = QueueSerializer(many=True)


@extend_schema(responses=WorkersSerializer, tags=["jobs"])
@api_view()
def workers(request: Any) -> Response:
    """The workers that are running, what each is doing, and the queues."""
    return Response(WorkersSerializer(overview(request.user)).data)


router = SimpleRouter()
router.register("jobs", JobViewSet, "job")
urlpatterns = [*router.urls, path("workers/", workers, name="workers")]
