"""Filtering and sorting runs, for their page and the API."""

from typing import Any

from django.db.models import F, QuerySet
from django_filters import rest_framework as filters

from modeling.models import all_models
from worker.models import Run
from worker.runs import score_of

SORTED_METRICS = ("perplexity", "dev_perplexity", "recall@1", "accuracy", "f1")
SORTS = ("id", "name", "model", "seconds", *SORTED_METRICS)


class RunFilter(filters.FilterSet):
    corpus = filters.NumberFilter("corpus__pk", min_value=1, max_value=2**63 - 1)
    model = filters.ChoiceFilter(
        choices=[(name, model.title) for name, model in all_models().items()], empty_label="All"
    )
    family = filters.ChoiceFilter(choices=[(name, name) for name in ("conversation", "classifier")])
    name = filters.CharFilter(lookup_expr="icontains")
    starred = filters.BooleanFilter()
    sort = filters.ChoiceFilter(
        choices=[(sign + name, sign + name) for name in SORTS for sign in ("", "-")], method="sorted_by"
    )

    def sorted_by(self, runs: QuerySet[Run], _: str, sort: str) -> QuerySet[Run]:
        """By a metric, runs are ranked only among those of their own signature."""
        name = sort.removeprefix("-")
        if name not in SORTED_METRICS:
            return runs.order_by(sort, "-id")
        ranked: Any = runs.annotate(signature=score_of(name, "signature"), score=score_of(name, "value"))
        score = F("score").asc(nulls_last=True) if name == sort else F("score").desc(nulls_last=True)
        return ranked.order_by(F("signature").asc(nulls_last=True), score, "-id")
