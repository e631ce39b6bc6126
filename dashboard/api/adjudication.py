"""The mentions that need a decision. A decision is posted to labels/, with `adjudication` set."""

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import adjudication
from annotation.history import with_standing_labels
from annotation.models import Mention
from dashboard.api.labels import LabelledMentionSerializer
from dashboard.api.queue import ids, parsed
from dashboard.api.within import InCorpus, actor_of


class CasesQuery(serializers.Serializer):
    kind = serializers.ChoiceField(list(adjudication.KINDS), default="disputed")


class ReferralSerializer(serializers.Serializer):
    mentions = ids("Mentions to have decided.", min_length=1)
    reason = serializers.CharField(max_length=500)


class ReferredSerializer(serializers.Serializer):
    referred = serializers.IntegerField()


@extend_schema(tags=["agreement"])
class Cases(InCorpus, generics.ListAPIView):
    serializer_class = LabelledMentionSerializer
    queryset = Mention.objects.none()

    def get_queryset(self) -> QuerySet[Mention]:
        corpus, asked = self.corpus(), parsed(CasesQuery, self.request.query_params)
        return with_standing_labels(adjudication.cases(actor_of(self.request), corpus, **asked))

    @extend_schema(parameters=[CasesQuery])
    def get(self, request: Request, pk: int) -> Response:
        return self.list(request)

    @extend_schema(request=ReferralSerializer, responses=ReferredSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Send mentions to be decided, though nobody disagrees."""
        corpus, given = self.corpus(), parsed(ReferralSerializer, request.data)
        return Response(
            {"referred": adjudication.refer(actor_of(request), corpus, given["mentions"], given["reason"])}
        )


urlpatterns = [path("corpora/<int:pk>/adjudication/", Cases.as_view(), name="adjudication")]
