"""Queries whose SQL is written once. For the small queries of labelling, Django takes ten times as long to
write the SQL as the database takes to answer it.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models.expressions import RawSQL

_FIELDS: dict[type, models.Field] = {
    int: models.BigIntegerField(),
    datetime: models.DateTimeField(),
    UUID: models.UUIDField(),
}
_LONGEST_LIST, _MOST_KEPT = 32, 500


@dataclass(frozen=True)
class _Slot:
    argument: int
    item: int


class _Statement:
    def __init__(self, rows: models.QuerySet) -> None:
        self.model = rows.model if rows.query.default_cols else None
        self.compiler = rows.query.get_compiler(rows.db)
        self.sql, self.params = self.compiler.as_sql()
        self.converters = self.compiler.get_converters([column for column, *_ in self.compiler.select])

    def run(self, lists: list[list[Any]]) -> list[Any]:
        params = [_stored(lists[p.argument][p.item]) if isinstance(p, _Slot) else p for p in self.params]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, params)
            rows = self.compiler.apply_converters(cursor.fetchall(), self.converters)
        if self.model:
            return [self.model.from_db(connection.alias, (), row) for row in rows]
        return [tuple(row) for row in rows]


def prepared(build: Callable[..., models.QuerySet]) -> Callable[..., list[Any]]:
    """Turns a function that makes a query into one that returns its rows: tuples, or whole instances.

    Positional arguments are ids, times, UUIDs or lists of them, which `build` may only put in its filters.
    Keyword arguments may shape the query, and each set of them has its own SQL. `build` reads nothing else.
    """
    kept: dict[Hashable, _Statement] = {}

    @wraps(build)
    def run(*values: Any, **shape: Any) -> list[Any]:
        lists = [value if isinstance(value, list) else [value] for value in values]
        try:
            if not all(map(_fits, lists)):
                return _Statement(build(*values, **shape)).run([])
            key = (*map(len, lists), *((name, _contents(value)) for name, value in shape.items()))
            if not (statement := kept.get(key)):
                if len(kept) >= _MOST_KEPT:
                    kept.clear()
                statement = kept[key] = _Statement(
                    build(*map(_slots, range(len(lists)), lists, strict=True), **shape)
                )
            return statement.run(lists)
        except EmptyResultSet:
            return []

    return run


def _fits(values: list[Any]) -> bool:
    """What does not is left to Django, which knows that no row has an id beyond its column's range."""
    return 0 < len(values) <= _LONGEST_LIST and all(
        type(value) in _FIELDS and (type(value) is not int or abs(value) < 2**63) for value in values
    )


def _slots(argument: int, values: list[Any]) -> RawSQL:
    slots = [_Slot(argument, item) for item in range(len(values))]
    return RawSQL(", ".join(["%s"] * len(slots)), slots, _FIELDS[type(values[0])])


def _stored(value: Any) -> Any:
    return _FIELDS[type(value)].get_db_prep_value(value, connection)


def _contents(value: Any) -> Hashable:
    """Instances compare by id alone, so a changed one would pass for the old."""
    if isinstance(value, models.Model):
        return tuple(getattr(value, field.attname) for field in value._meta.concrete_fields)
    return value
