"""Writing and deleting rows by the million, several times faster than through model instances."""

import io
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from django.db import connection, connections, models, transaction
from django.db.models import F
from django.db.models.deletion import get_candidate_relations_to_delete
from django.db.models.expressions import CombinedExpression

_SQLITE_VARIABLES = 30_000
_COPY_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


class Turns:
    """Transactions for long work. SQLite has one writer, so each leaves a gap in which others save."""

    def __init__(self) -> None:
        self._next = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(0.0, self._next - time.monotonic()))
        start = time.monotonic()
        with transaction.atomic():
            yield
        end = time.monotonic()
        # The longer a writer has waited, the less often it tries again: at worst every 100 ms.
        self._next = end + min(end - start, 0.12)


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Rising ids for rows that this transaction is about to insert."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table])
            (last,) = cursor.fetchone() or (0,)
            return range(last + 1, last + 1 + count)
        cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
        cursor.execute(
            "SELECT nextval(%s::regclass) FROM generate_series(1, %s)", [*cursor.fetchone(), count]
        )
        return sorted(row[0] for row in cursor.fetchall())


def insert(
    model: type[models.Model], names: Sequence[str], rows: Sequence[tuple[Any, ...]], using: str = "default"
) -> None:
    """Values are as the database takes them: JSON and times as text. Other fields get their defaults."""
    connection = connections[using]
    fields = {field.name: field for field in model._meta.concrete_fields}
    others = [field for name, field in fields.items() if name not in names and not field.primary_key]
    if defaults := tuple(field.get_db_prep_save(field.get_default(), connection) for field in others):
        rows = [row + defaults for row in rows]
    columns = [str(field.column) for field in (*map(fields.__getitem__, names), *others)]
    target = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            # Many rows a statement, because the search index is written out after each statement.
            size, marks = _SQLITE_VARIABLES // len(columns), f"({','.join('?' * len(columns))})"
            for start in range(0, len(rows), size):
                part = rows[start : start + size]
                values = ",".join([marks] * len(part))
                cursor.connection.execute(f"INSERT INTO {target} VALUES {values}", [*chain(*part)])
        elif rows:
            lines = "\n".join(["\t".join(map(_copied, row)) for row in rows])
            cursor.copy_expert(f"COPY {target} FROM STDIN", io.StringIO(lines))


def analyse(*tables: type[models.Model]) -> None:
    """Tell PostgreSQL how the tables have grown. Taking them for small, it would read them whole."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(table._meta.db_table for table in tables)}")


def unindexed(field: str) -> F | CombinedExpression:
    """A condition on this never leads a query on SQLite, which takes every index to narrow it to few rows."""
    return F(field) + 0 if connection.vendor == "sqlite" else F(field)


def _copied(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isprintable() and "\\" not in value else value.translate(_COPY_ESCAPES)
    return r"\N" if value is None else str(value)


def erase(rows: models.QuerySet) -> None:
    """Delete rows and what depends on them, as `QuerySet.delete` does but without loading any."""
    relation: Any
    for relation in get_candidate_relations_to_delete(rows.model._meta):
        key = relation.field.name
        dependants = relation.related_model._base_manager.filter(**{f"{key}__in": rows})
        if relation.on_delete is models.SET_NULL:
            dependants.update(**{key: None})
        else:
            erase(dependants)
    rows._raw_delete(rows.db)
