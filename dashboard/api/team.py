"""Members and invitations."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation import invitations, team
from annotation.models import Invitation, Membership
from dashboard.api.queue import parsed
from dashboard.api.within import InCorpus, actor_of
from dashboard.pages.team import invitation_link


class RoleSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Membership.Role.values)


class MemberSerializer(RoleSerializer):
    username = serializers.CharField(source="user.username")


class InvitationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Invitation
        fields = ("id", "corpus", "role", "note", "expires_at")
        read_only_fields = ("corpus", "expires_at")


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.CharField(help_text="Shown only now. Its last part is the secret.")

    class Meta(InvitationSerializer.Meta):
        fields = (*InvitationSerializer.Meta.fields, "link")  # type: ignore[assignment]


class SecretSerializer(serializers.Serializer):
    secret = serializers.CharField(max_length=100)


class JoinedSerializer(RoleSerializer):
    corpus = serializers.IntegerField(source="corpus_id")


@extend_schema(tags=["team"])
class Members(InCorpus, generics.ListAPIView):
    serializer_class = MemberSerializer
    queryset = Membership.objects.none()

    def get_queryset(self) -> QuerySet[Membership]:
        return team.members(actor_of(self.request), self.corpus())


@extend_schema(tags=["team"])
class Member(InCorpus):
    @extend_schema(request=RoleSerializer, responses=RoleSerializer)
    def put(self, request: Request, pk: int, username: str) -> Response:
        """Give an account a role."""
        corpus, given = self.corpus(), parsed(RoleSerializer, request.data)
        team.set_role(actor_of(request), corpus, username, given["role"])
        return Response(given)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, username: str) -> Response:
        """Take someone off the team. Their labels stay."""
        team.set_role(actor_of(request), self.corpus(), username, None)
        return Response(status=204)


@extend_schema(tags=["team"])
class Invitations(InCorpus, generics.ListAPIView):
    serializer_class = InvitationSerializer
    queryset = Invitation.objects.none()

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.pending(actor_of(self.request), self.corpus())

    @extend_schema(responses={201: NewInvitationSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Make a link that gives one person a role."""
        corpus, given = self.corpus(), parsed(InvitationSerializer, request.data)
        invitation, secret = invitations.invite(actor_of(request), corpus, **given)
        return Response(
            {**InvitationSerializer(invitation).data, "link": invitation_link(request, secret)}, 201
        )


class OneInvitation(InCorpus):
    @extend_schema(responses={204: None}, tags=["team"])
    def delete(self, request: Request, pk: int, invitation_id: int) -> Response:
        get_object_or_404(invitations.pending(actor_of(request), self.corpus()), pk=invitation_id).delete()
        return Response(status=204)


class Join(APIView):
    @extend_schema(request=SecretSerializer, responses=JoinedSerializer, tags=["team"])
    def post(self, request: Request) -> Response:
        """Accept an invitation."""
        invitation = invitations.accept(actor_of(request), **parsed(SecretSerializer, request.data))
        return Response(JoinedSerializer(invitation).data)


urlpatterns = [
    path("corpora/<int:pk>/members/", Members.as_view(), name="members"),
    path("corpora/<int:pk>/members/<str:username>/", Member.as_view(), name="member"),
    path("corpora/<int:pk>/invitations/", Invitations.as_view(), name="invitations"),
    path("corpora/<int:pk>/invitations/<int:invitation_id>/", OneInvitation.as_view(), name="invitation"),
    path("join/", Join.as_view(), name="join"),
]
