"""Requests that start training or evaluation. Each is answered with its job."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response

from annotation.access import get_corpus
from dashboard.api.jobs import JobSerializer
from dashboard.api.models import SettingsField
from modeling.conversation.settings import SCORERS
from modeling.models import all_models
from worker import evaluating, experiments
from worker.models import Job
from worker.training import MAX_SEED


def valid(serializer: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    """A misspelt key is refused: ignoring it would quietly use a default."""
    checked = serializer(data=data)
    checked.is_valid(raise_exception=True)
    if unknown := [key for key in data if key not in checked.fields]:
        raise serializers.ValidationError(
            f"There is no field {unknown[0]!r}. The fields are: {', '.join(checked.fields)}."
        )
    return dict(checked.validated_data)


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status=202)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


class RerunSerializer(serializers.Serializer):
    seed = serializers.IntegerField(min_value=0, max_value=MAX_SEED, required=False)


class TrainingSerializer(RerunSerializer):
    corpus = id_field()
    settings = SettingsField(required=False, help_text="`models/` lists each model's settings.")
    preset = serializers.CharField(required=False, allow_blank=True, help_text="Settings to start from.")
    name = serializers.CharField(required=False, allow_blank=True)


class TrainSerializer(TrainingSerializer):
    model = serializers.ChoiceField(list(all_models()))


class ExperimentSerializer(TrainingSerializer):
    models = serializers.ListField(
        child=serializers.ChoiceField(list(all_models())),
        required=False,
        help_text="By default the paper's four.",
    )
    seeds = serializers.IntegerField(
        min_value=1,
        max_value=experiments.MAX_SEEDS,
        required=False,
        help_text="How many, counting up from `seed`.",
    )
    grid = serializers.DictField(
        child=serializers.ListField(child=serializers.IntegerField(), max_length=experiments.MAX_TRIALS),
        required=False,
        help_text="Values of `embedding_size`, `hidden_size` and `topics` to choose among on dev perplexity.",
    )
    paper_grid = serializers.BooleanField(required=False)
    drop_weak = serializers.BooleanField(required=False, help_text="Keep the best third after one epoch.")


class EvaluateSerializer(serializers.Serializer):
    corpus = id_field(required=False, help_text="By default the run's own snapshot.")
    split = serializers.ChoiceField(evaluating.SPLITS, required=False)
    scorer = serializers.ChoiceField(SCORERS, required=False)


@extend_schema(request=ExperimentSerializer, responses={202: JobSerializer}, tags=["runs"])
@api_view(["POST"])
def start_experiment(request: Any) -> Response:
    """Train several models or seeds on one snapshot. The job's `result.runs` will list the runs."""
    given = valid(ExperimentSerializer, request.data)
    corpus = get_corpus(request.user, given.pop("corpus"))
    return accepted(experiments.request(request.user, corpus, experiments.Plan(**given)).queue())


urlpatterns = [path("experiments/", start_experiment, name="experiments")]
