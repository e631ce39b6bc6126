"""The address of a comparison, which is the same for its page and the API."""

from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from dashboard.api.training import id_field
from modeling.errors import InputError
from worker.comparison.question import MAX_RUNS, VIEWS, Question
from worker.evaluating import SPLITS
from worker.metrics import SCORERS


class QuestionSerializer(serializers.Serializer):
    runs = serializers.ListField(
        child=id_field(), max_length=MAX_RUNS, help_text="As `runs=1,2` or `runs=1&runs=2`."
    )
    reference = id_field(required=False, help_text="A run. By default the first row.")
    metric = serializers.CharField(
        required=False, help_text="Rows are ranked together only if they share its signature."
    )
    view = serializers.ChoiceField(VIEWS, required=False, help_text="Which metrics to give.")
    scorer = serializers.ChoiceField(list(SCORERS), required=False)
    on = id_field(
        required=False, help_text="A snapshot that the runs were evaluated on. By default each one's own."
    )
    split = serializers.ChoiceField(SPLITS, required=False)
    seeds_apart = serializers.BooleanField(required=False)


def question_in(query: QueryDict) -> Question:
    given: dict[str, Any] = {key: value for key, value in query.items() if value}
    given["runs"] = " ".join(query.getlist("runs")).replace(",", " ").split()
    checked = QuestionSerializer(data=given)
    if not checked.is_valid():
        name, problems = next(iter(checked.errors.items()))
        problem = problems[0] if isinstance(problems, list) else "Give the ids of runs, as in runs=1,2."
        raise InputError(f"{name}: {problem}")
    return Question(**checked.validated_data)
