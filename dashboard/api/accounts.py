from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from dashboard.accounts import tokens, users
from dashboard.accounts.forms import PasswordChangeForm
from dashboard.models import Token


class UserSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField(max_length=150)
    administrator = serializers.BooleanField(source="is_superuser", default=False)
    active = serializers.BooleanField(source="is_active", read_only=True)
    last_login = serializers.DateTimeField(read_only=True, allow_null=True)


class UserChangeSerializer(serializers.Serializer):
    administrator = serializers.BooleanField(source="is_superuser")
    active = serializers.BooleanField(source="is_active")


class PasswordLinkSerializer(serializers.Serializer):
    link = serializers.CharField(help_text="It works once, within three days.")


class UserViewSet(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet):
    """Every account. For administrators."""

    queryset = User.objects.none()
    serializer_class = UserSerializer
    filterset_fields = ["username"]

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.actor = cast(User, request.user)
        users.require_administrator(self.actor)

    def get_queryset(self) -> QuerySet[User]:
        return users.users_for(cast(User, self.request.user))

    def perform_create(self, serializer: Any) -> None:
        fields = serializer.validated_data
        serializer.instance = users.add(self.actor, fields["username"], fields["is_superuser"])

    @extend_schema(request=UserChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        user, changes = self.get_object(), UserChangeSerializer(data=request.data, partial=True)
        changes.is_valid(raise_exception=True)
        users.change(self.actor, user, **changes.validated_data)
        return Response(UserSerializer(user).data)

    @extend_schema(request=None, responses=PasswordLinkSerializer)
    @action(detail=True, methods=["post"], url_path="password-link")
    def password_link(self, request: Request, pk: str) -> Response:
        """A link with which the account's holder chooses a new password."""
        return Response(
            {"link": request.build_absolute_uri(users.password_link(self.actor, self.get_object()))}
        )


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = Token
        fields = ("id", "name", "created_at", "used_at")
        read_only_fields = ("used_at",)


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="Shown this once.")

    class Meta:
        model = Token
        fields = (*TokenSerializer.Meta.fields, "token")


class TokenViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet):
    """Your API tokens. Deleting one revokes it."""

    queryset = Token.objects.none()
    serializer_class = TokenSerializer
    filterset_fields = ["name"]

    def get_queryset(self) -> QuerySet[Token]:
        return cast(User, self.request.user).tokens.all()

    @extend_schema(responses={201: NewTokenSerializer})
    def create(self, request: Request) -> Response:
        wanted = TokenSerializer(data=request.data)
        wanted.is_valid(raise_exception=True)
        token, secret = tokens.issue(cast(User, request.user), wanted.validated_data["name"])
        return Response({**TokenSerializer(token).data, "token": secret}, status=201)


class PasswordChangeSerializer(serializers.Serializer):
    current = serializers.CharField(trim_whitespace=False)
    password = serializers.CharField(trim_whitespace=False)


@extend_schema(responses=UserSerializer, tags=["users"])
@api_view()
def me(request: Request) -> Response:
    """The account that is asking."""
    return Response(UserSerializer(request.user).data)


@extend_schema(request=PasswordChangeSerializer, responses={204: None}, tags=["users"])
@api_view(["POST"])
def change_password(request: Request) -> Response:
    """Change your password. Your sessions end, and your tokens stay."""
    typed = PasswordChangeSerializer(data=request.data)
    typed.is_valid(raise_exception=True)
    form = PasswordChangeForm(request._request, typed.validated_data)
    if not form.is_valid():
        raise serializers.ValidationError({name: list(map(str, said)) for name, said in form.errors.items()})
    form.save()
    return Response(status=204)


router = SimpleRouter()
router.register("users", UserViewSet, "user")
router.register("tokens", TokenViewSet, "token")
urlpatterns = [
    *router.urls,
    path("me/", me, name="me"),
    path("me/password/", change_password, name="password"),
]
