"""Replies to a whole test set, and what they are like."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import Right
from dashboard import tables
from dashboard.api.compare import EXPORT, FILES
from dashboard.api.figures import FigureSerializer
from dashboard.api.generation import DECODING_HELP, SpokenTurnSerializer, run_ids
from dashboard.api.jobs import JobSerializer
from dashboard.api.training import accepted, id_field, valid
from dashboard.api.within import AnyAccept, InCorpus, actor_of
from dashboard.studio.reports import TABLES, table_named
from modeling.conversation.decoding import LARGEST_SEED, Decoding
from worker import reply_sets
from worker.held_out import conversation_runs
from worker.models import Prompt, ReplySet


class NewReplyReport(serializers.Serializer):
    runs = run_ids()
    contexts = serializers.IntegerField(
        min_value=1,
        max_value=reply_sets.MOST_CONTEXTS,
        required=False,
        help_text="By default, the whole test set.",
    )
    classifier = id_field(required=False, help_text="The run of a “you” classifier, from any corpus.")
    seed = serializers.IntegerField(min_value=0, max_value=LARGEST_SEED, default=0)
    decoding = serializers.DictField(default=dict, help_text=DECODING_HELP)


class ReplyFiguresSerializer(serializers.Serializer):
    source = serializers.CharField()  # type: ignore[assignment]
    run = serializers.IntegerField(allow_null=True, help_text="Null for the human turns.")
    role = serializers.CharField(help_text="Empty for all roles together.")
    figures = serializers.DictField(child=FigureSerializer())


class ReplyReportSerializer(serializers.ModelSerializer):
    report = ReplyFiguresSerializer(many=True)

    class Meta:
        model = ReplySet
        fields = [
            "id",
            "ready",
            "job",
            "runs",
            "roles",
            "decoding",
            "seed",
            "size",
            "classifier",
            "report",
            "created_at",
        ]


class PromptSerializer(serializers.ModelSerializer):
    turns = SpokenTurnSerializer(many=True)
    truth = SpokenTurnSerializer(source="*")
    replies = serializers.ListField(
        child=serializers.DictField(child=serializers.CharField()), help_text="For each run, by role."
    )

    class Meta:
        model = Prompt
        fields = ["conversation", "cut", "seed", "turns", "truth", "replies"]


class ReplyReports(InCorpus):
    @extend_schema(operation_id="reply_reports_list", responses=ReplyReportSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        page = self.paginate_queryset(reply_sets.reports_of(self.corpus(Right.SEE_LABELS)))
        return self.get_paginated_response(ReplyReportSerializer(page, many=True).data)

    @extend_schema(request=NewReplyReport, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """The job's `result.replies` is the id of the report."""
        actor, corpus, asked = (
            actor_of(request),
            self.corpus(Right.MANAGE),
            valid(NewReplyReport, request.data),
        )
        asked |= {
            "runs": conversation_runs(actor, corpus, asked["runs"]),
            "decoding": Decoding.parse(asked["decoding"]),
        }
        job = reply_sets.start_report(actor, corpus, **asked).job
        assert job
        return accepted(job)


class OfReport(InCorpus):
    def replies(self) -> ReplySet:
        return get_object_or_404(
            reply_sets.reports_of(self.corpus(Right.SEE_LABELS)), pk=self.kwargs["report"]
        )


class OneReport(OfReport):
    content_negotiation_class = AnyAccept

    @extend_schema(
        parameters=[EXPORT[0], OpenApiParameter("table", enum=TABLES)],
        responses={(200, "application/json"): ReplyReportSerializer, **FILES},
    )
    def get(self, request: Request, pk: int, report: int) -> HttpResponse:
        if format := request.query_params.get("export"):
            return tables.download(
                table_named(self.replies(), request.query_params.get("table", "overall")), format
            )
        return Response(ReplyReportSerializer(self.replies()).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, report: int) -> Response:
        reply_sets.delete(actor_of(request), self.replies())
        return Response(status=204)


class Replies(OfReport):
    @extend_schema(responses=PromptSerializer(many=True))
    def get(self, request: Request, pk: int, report: int) -> Response:
        page = self.paginate_queryset(self.replies().prompts.all())
        return self.get_paginated_response(PromptSerializer(page, many=True).data)


urlpatterns = [
    path("corpora/<int:pk>/reply-reports/", ReplyReports.as_view(), name="reply-reports"),
    path("corpora/<int:pk>/reply-reports/<int:report>/", OneReport.as_view(), name="reply-report"),
    path("corpora/<int:pk>/reply-reports/<int:report>/replies/", Replies.as_view(), name="report-replies"),
]
