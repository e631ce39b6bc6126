"""Replies from trained conversation models."""

import json
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import Right
from dashboard.api.training import valid
from dashboard.api.within import InCorpus, actor_of
from dashboard.studio.replies import respond, row_of
from dashboard.studio.scenes import Scene, set_scene
from modeling.conversation.decoding import LARGEST_SEED, MOST_REPLIES, Decoding
from modeling.dialogue import Turn
from modeling.settings import parameters
from worker.held_out import MOST_RUNS, conversation_runs, require_conversation_model, unseen_by
from worker.models import Run
from worker.runs import get_run

DECODING_HELP = "Any of: " + "; ".join(f"{p.name} ({p.expected})" for p in parameters(Decoding).values())


def run_ids() -> serializers.ListField:
    ids = serializers.IntegerField(min_value=1)
    return serializers.ListField(
        child=ids, default=list, max_length=MOST_RUNS, help_text="By default, the latest run of each model."
    )


class SpokenTurnSerializer(serializers.Serializer):
    speaker = serializers.CharField(read_only=True)
    role = serializers.CharField()
    text = serializers.CharField()


class SceneRequest(serializers.Serializer):
    conversation = serializers.CharField(default="", help_text="The id of a test conversation.")
    context = serializers.JSONField(  # type: ignore[assignment]
        required=False, help_text='Or a conversation in the exchange format, or "Speaker: text" lines.'
    )
    cut = serializers.IntegerField(min_value=0, default=None, allow_null=True, help_text="Turns to keep.")
    added = SpokenTurnSerializer(many=True, default=list, help_text="Turns that follow the cut.")
    seed = serializers.IntegerField(min_value=0, max_value=LARGEST_SEED, default=0)
    decoding = serializers.DictField(default=dict, help_text=DECODING_HELP)


class GenerateRequest(SceneRequest):
    role = serializers.CharField()
    count = serializers.IntegerField(min_value=1, max_value=MOST_REPLIES, default=1)


class GridRequest(SceneRequest):
    runs = run_ids()


class GeneratedReplySerializer(serializers.Serializer):
    text = serializers.CharField()
    log_probability = serializers.FloatField(help_text="The model's own, per token.")


class GeneratedSerializer(serializers.Serializer):
    responses = GeneratedReplySerializer(many=True)


class GridRowSerializer(serializers.Serializer):
    run = serializers.IntegerField(source="run.pk")
    title = serializers.CharField(source="run.title")
    uses_roles = serializers.BooleanField()
    responses = serializers.DictField(
        child=GeneratedReplySerializer(), source="replies", help_text="By role."
    )
    problem = serializers.CharField(help_text="Why the run gave no reply, if it gave none.")


class ReplyGridSerializer(serializers.Serializer):
    conversation = serializers.CharField(source="scene.context.conversation.id")
    cut = serializers.IntegerField(source="scene.context.cut")
    turns = SpokenTurnSerializer(many=True, source="scene.turns")
    truth = SpokenTurnSerializer(allow_null=True, source="scene.truth")
    rows = GridRowSerializer(many=True)


class HeldOutSerializer(serializers.Serializer):
    id = serializers.CharField()
    turns = SpokenTurnSerializer(many=True)


class OfRun(GenericAPIView):
    filter_backends = []

    def run(self, pk: int | None = None) -> Run:
        run = get_run(actor_of(self.request), pk or self.kwargs["pk"])
        require_conversation_model(run)
        return run


class Generate(OfRun):
    @extend_schema(request=GenerateRequest, responses=GeneratedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The next turn of a conversation, in one role."""
        run, asked = self.run(), valid(GenerateRequest, request.data)
        turns, decoding = _scene([run], asked).turns, Decoding.parse(asked["decoding"])
        replies = respond(run, turns, asked["role"], decoding, asked["seed"], asked["count"])
        return Response(GeneratedSerializer({"responses": replies}).data)


class Grid(InCorpus):
    @extend_schema(request=GridRequest, responses=ReplyGridSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The replies of several runs to one context, in each role."""
        corpus, asked = self.corpus(Right.SEE_LABELS), valid(GridRequest, request.data)
        runs = conversation_runs(actor_of(request), corpus, asked["runs"])
        scene, decoding = _scene(runs, asked), Decoding.parse(asked["decoding"])
        rows = [row_of(run, scene.turns, scene.roles, decoding, asked["seed"]) for run in runs]
        return Response(ReplyGridSerializer({"scene": scene, "rows": rows}).data)


class HeldOut(OfRun):
    @extend_schema(responses=HeldOutSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The run's test conversations."""
        page = self.paginate_queryset(list(unseen_by(self.run()).values()))
        return self.get_paginated_response(HeldOutSerializer(page, many=True).data)


def _scene(runs: list[Run], asked: dict[str, Any]) -> Scene:
    given = asked.get("context", "")
    text = given if isinstance(given, str) else json.dumps(given)
    added = [Turn(turn["role"], turn["text"], turn["role"].lower()) for turn in asked["added"]]
    return set_scene(runs, asked["conversation"], asked["cut"], text, added)


urlpatterns = [
    path("corpora/<int:pk>/generate/", Grid.as_view(), name="reply-grid"),
    path("runs/<int:pk>/generate/", Generate.as_view(), name="generate"),
    path("runs/<int:pk>/test-conversations/", HeldOut.as_view(), name="test-conversations"),
]
