"""A corpus's conversations."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.browsing import Sight, conversations_of
from annotation.models import Conversation, Utterance
from dashboard.api.within import InCorpus, actor_of
from modeling.dialogue import SPLITS


class ConversationFilters(serializers.Serializer):
    key = serializers.CharField(required=False, help_text="Any part of the conversation's own id.")
    split = serializers.ChoiceField([*SPLITS, "none"], required=False)
    group = serializers.CharField(required=False)


class ConversationSerializer(serializers.ModelSerializer):
    split = serializers.CharField()

    class Meta:
        model = Conversation
        fields = ["id", "key", "split", "group", "tagset", "spoken", "utterance_count", "mention_count"]


class SeenMentionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    marker = serializers.BooleanField(help_text="“You know” as a discourse marker.")
    gold = serializers.CharField(help_text="Empty if there is none, or if you label blind.")
    labels = serializers.DictField(child=serializers.CharField(), help_text="The latest of each annotator.")


class UtteranceSerializer(serializers.ModelSerializer):
    mentions = SeenMentionSerializer(many=True, source="seen")

    class Meta:
        model = Utterance
        fields = ["position", "speaker", "role", "text", "act", "details", "mentions"]


class WholeConversationSerializer(ConversationSerializer):
    turns = UtteranceSerializer(many=True)

    class Meta(ConversationSerializer.Meta):
        fields = [*ConversationSerializer.Meta.fields, "turns"]


class Conversations(InCorpus):
    serializer_class = ConversationSerializer

    @extend_schema(parameters=[ConversationFilters], responses=ConversationSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        corpus, asked = self.corpus(), ConversationFilters(data=request.query_params)
        asked.is_valid(raise_exception=True)
        page = self.paginate_queryset(conversations_of(corpus, **asked.validated_data))
        return self.get_paginated_response(ConversationSerializer(page, many=True).data)


class OneConversation(InCorpus):
    @extend_schema(responses=WholeConversationSerializer)
    def get(self, request: Request, pk: int, conversation: int) -> Response:
        corpus = self.corpus()
        found = get_object_or_404(corpus.conversations, pk=conversation)
        utterances = list(found.utterances.order_by("position"))
        mentions = Sight(actor_of(request), corpus).mentions_in(utterances)
        turns = [vars(utterance) | {"seen": mentions[utterance.pk]} for utterance in utterances]
        return Response(WholeConversationSerializer(vars(found) | {"turns": turns}).data)


urlpatterns = [
    path("corpora/<int:pk>/conversations/", Conversations.as_view(), name="conversations"),
    path(
        "corpora/<int:pk>/conversations/<int:conversation>/", OneConversation.as_view(), name="conversation"
    ),
]
