"""The models that can be trained, and their settings."""

from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.utils import extend_schema, extend_schema_field
from msgspec.json import schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response

from modeling.models import Model, all_models
from modeling.settings import parameters


class SettingsField(serializers.DictField):
    """Checked by the model's own definition, which also gives the schema."""


class SettingsSchema(OpenApiSerializerFieldExtension):
    target_class = SettingsField

    def map_serializer_field(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        known = {
            name: each for model in all_models().values() for name, each in parameters(model.settings).items()
        }
        return {
            "type": "object",
            "properties": {name: schema(each.annotation) for name, each in known.items()},
        }


class ParameterSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    help = serializers.CharField()
    kind = serializers.CharField()
    expected = serializers.CharField(help_text="What it takes, in words.")
    default = serializers.JSONField()
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    choices = serializers.ListField(child=serializers.CharField())
    advanced = serializers.BooleanField()


class ModelSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    family = serializers.ChoiceField(["classifier", "conversation"])
    settings = serializers.SerializerMethodField()
    presets = serializers.DictField(child=SettingsField())

    @extend_schema_field(ParameterSerializer(many=True))
    def get_settings(self, model: Model) -> Any:
        return ParameterSerializer(list(parameters(model.settings).values()), many=True).data


@extend_schema(operation_id="models_list", responses=ModelSerializer(many=True), tags=["runs"])
@api_view()
def list_models(request: Any) -> Response:
    """Every model that can be trained."""
    return Response(ModelSerializer(list(all_models().values()), many=True).data)


@extend_schema(responses=ModelSerializer, tags=["runs"])
@api_view()
def one_model(request: Any, name: str) -> Response:
    if name not in all_models():
        raise Http404(f"There is no such model. The models are: {', '.join(all_models())}.")
    return Response(ModelSerializer(all_models()[name]).data)


urlpatterns = [
    path("models/", list_models, name="models"),
    path("models/<slug:name>/", one_model, name="model"),
]
