"""Giving labels, and reading every revision of them."""

from typing import Any

import django_filters
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.urls import path
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.history import revisions
from annotation.labelling import LONGEST_NOTE, Judgement, save_labels
from annotation.models import Corpus, Label, Mention
from dashboard.api.within import InCorpus, actor_of
from modeling.dialogue import SENSES


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**62, **options)


class JudgementSerializer(serializers.Serializer):
    mention = IdField()
    label = serializers.ChoiceField(SENSES, allow_null=True, help_text="Null withdraws your label.")  # type: ignore[assignment]
    unsure = serializers.BooleanField(required=False)
    note = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE)
    adjudication = serializers.BooleanField(required=False, help_text="A decision, which becomes gold.")
    assisted = serializers.BooleanField(required=False, help_text="A model's suggestion was in view.")
    key = serializers.UUIDField(required=False, help_text="Your own id for it: a repeat is then harmless.")
    time = serializers.DateTimeField(required=False, help_text="When it was given, if not just now.")


class SaveSerializer(serializers.Serializer):
    labels = serializers.ListField(child=JudgementSerializer(), min_length=1, max_length=1000)
    outbox = serializers.CharField(required=False, help_text="Sent by the labelling screen.")


class SavedSerializer(serializers.Serializer):
    stored = serializers.IntegerField()
    repeated = serializers.IntegerField()


class LabelSerializer(serializers.ModelSerializer):
    annotator = serializers.CharField(source="annotator.name")
    label = serializers.SerializerMethodField()  # type: ignore[assignment]
    time = serializers.DateTimeField(source="created_at", allow_null=True)

    class Meta:
        model = Label
        fields = (
            *("id", "mention", "annotator", "label", "unsure", "note"),
            *("adjudication", "assisted", "current", "key", "time"),
        )

    def get_label(self, label: Label) -> str | None:
        return label.sense or None


class LabelledMentionSerializer(serializers.ModelSerializer):
    speaker = serializers.CharField(source="utterance.speaker")
    text = serializers.CharField(source="utterance.text")
    labels = LabelSerializer(many=True)

    class Meta:
        model = Mention
        fields = ("id", "conversation", "speaker", "text", "start", "end", "gold", "labels")


class LabelFilter(django_filters.FilterSet):
    mention = django_filters.NumberFilter(max_value=2**62)
    annotator = django_filters.CharFilter("annotator__name")
    label = django_filters.ChoiceFilter("sense", choices=[(sense, sense) for sense in SENSES])

    class Meta:
        model = Label
        fields = ("current", "unsure", "adjudication", "assisted")


def outbox_name(user: User, corpus: Corpus) -> str:
    """Whose unsent labels a browser holds. Ids alone could match those of an earlier installation."""
    return f"{user.pk}-{corpus.pk}-{corpus.created_at.timestamp():.6f}"


@extend_schema(tags=["labelling"])
class Labels(InCorpus, generics.ListAPIView):
    filter_backends = [DjangoFilterBackend]
    serializer_class = LabelSerializer
    filterset_class = LabelFilter
    queryset = Label.objects.none()

    def get_queryset(self) -> QuerySet[Label]:
        return revisions(actor_of(self.request), self.corpus())

    @extend_schema(request=SaveSerializer, responses=SavedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Save labels in your own name: in order, and all or none."""
        corpus = self.corpus()
        form = SaveSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        if form.validated_data.get("outbox") not in (None, outbox_name(actor_of(request), corpus)):
            raise PermissionDenied("These labels were given by someone else. Sign in as them to save them.")
        judgements = [Judgement(**each) for each in form.validated_data["labels"]]
        stored = save_labels(actor_of(request), corpus, judgements)
        return Response({"stored": stored, "repeated": len(judgements) - stored})


urlpatterns = [path("corpora/<int:pk>/labels/", Labels.as_view(), name="labels")]
