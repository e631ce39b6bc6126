"""The search's parameters and pages, which the page, the API and the exports share."""

from functools import cached_property
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import QueryDict
from rest_framework import serializers

from annotation import search
from modeling.dialogue import SENSES, SPLITS
from modeling.errors import InputError


def _text(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(required=False, max_length=200, help_text=help_text)


class UtteranceFilters(serializers.Serializer):
    q = serializers.CharField(
        source="text", required=False, max_length=200, help_text='Words, "a phrase", or a beginning*.'
    )
    speaker = _text()
    role = _text()
    act = _text()
    split = serializers.ChoiceField(SPLITS, required=False)


class MentionFilters(UtteranceFilters):
    gold = serializers.ChoiceField(search.GOLD, required=False)
    annotator = _text("A name: the mentions that they have labelled.")
    label = serializers.ChoiceField(SENSES, required=False, help_text="By that annotator, else by any.")  # type: ignore[assignment]
    marker = serializers.BooleanField(required=False, allow_null=True, help_text="“You know” as a filler.")
    predictions = serializers.IntegerField(
        required=False, min_value=1, max_value=2**62, help_text="Newest by default."
    )
    predicted = _text()
    min_confidence = serializers.FloatField(required=False, min_value=0, max_value=1)


def filters_in(query: QueryDict) -> search.Filters:
    asked = MentionFilters(data={name: value for name, value in query.dict().items() if value})
    if not asked.is_valid():
        raise InputError(" ".join(f"{name}: {' '.join(problems)}" for name, problems in asked.errors.items()))
    return search.Filters(**asked.validated_data)


class Results(Paginator):
    """Pages of ids. Counts only as far as some thousands past the page asked for, unless `?count=all`."""

    def __init__(self, rows: QuerySet, size: int, query: QueryDict, total: int | None = None) -> None:
        super().__init__(rows if rows.query.values_select else rows.values_list("pk", flat=True), size)
        page = query.get("page", "")
        reached = int(page) * size if page.isdecimal() and len(page) < 9 else size
        self.total = total
        self.limit = (
            None if total is not None or query.get("count") == "all" else reached - size + search.COUNTED
        )

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        if self.total is not None:
            return self.total
        if len(self._first) < self.per_page:  # finding so few has taken a look at everything already
            return len(self._first)
        return rows.order_by()[: self.limit].count()

    def page(self, number: int | str) -> Page:
        page = super().page(number)
        page.object_list = self._first if page.number == 1 else page.object_list
        return page

    @cached_property
    def _first(self) -> list[int]:
        return list(self.object_list[: self.per_page])

    @property
    def exact(self) -> bool:
        return self.count != self.limit
