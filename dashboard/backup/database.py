"""A backup always holds its database as an SQLite file, whichever database it came from or goes to."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper

from annotation import bulk
from dashboard import installation
from modeling.errors import InputError
from worker.models import Worker

FILE = "backup"  # the alias of the backup's database
CHUNK = 2000
PLAIN = (models.IntegerField, models.CharField, models.TextField, models.ForeignKey)


def dump(path: Path) -> None:
    if connection.vendor == "sqlite":
        installation.copy_sqlite(connection, path)
        return
    with _opened(path) as file, transaction.atomic(FILE), transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        _copy(DEFAULT_DB_ALIAS, FILE, lambda field, value: field.get_db_prep_save(value, file))


@contextmanager
def loading(path: Path) -> Iterator[None]:
    """Check and upgrade the file, run the block, and then load the file all at once."""
    _require_empty()
    with _opened(path) as file:
        Worker.objects.using(FILE).all().delete()
        yield
        _require_empty()
        if connection.vendor == "sqlite":
            file.connection.backup(connection.connection)
            return
        with transaction.atomic(), connection.cursor() as cursor:
            _copy(FILE, DEFAULT_DB_ALIAS, _as_text)
            for statement in connection.ops.sequence_reset_sql(no_style(), _kept_models()):
                cursor.execute(statement)
            cursor.execute("ANALYZE")


def _require_empty() -> None:
    if any(model._base_manager.exists() for model in _kept_models()):
        raise InputError(
            "This installation already holds data, which a restore would destroy. "
            "Restore into a new DEIXIS_HOME, or with DATABASE_URL naming an empty database."
        )


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    """The file as a second database, with this version's tables."""
    settings = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {}, "TIME_ZONE": None}
    connections[FILE] = file = DatabaseWrapper(connection.settings_dict | settings, FILE)
    connections.settings[FILE] = file.settings_dict
    try:
        if installation.survey(file, "backup")[1]:
            call_command("migrate", database=FILE, verbosity=0, skip_checks=True)
        yield file
    finally:
        file.close()
        del connections[FILE], connections.settings[FILE]


def _kept_models() -> list[type[models.Model]]:
    """Not sessions, counts of wrong passwords, or the list of running workers."""
    ours = [
        m for m in apps.get_models(include_auto_created=True) if m._meta.app_label in installation.OUR_APPS
    ]
    return [User, *(model for model in ours if model._meta.managed and model is not Worker)]


def _copy(source: str, target: str, convert: Callable[[Any, Any], Any]) -> None:
    for model in _kept_models():
        for rows in _chunks(model, source, convert):
            bulk.insert(model, [field.name for field in model._meta.concrete_fields], rows, target)


def _chunks(model: Any, alias: str, convert: Callable[[Any, Any], Any]) -> Iterator[list[tuple[Any, ...]]]:
    """The table's rows, with each value that is not plain text or a whole number converted."""
    fields = model._meta.concrete_fields
    special = [(i, field) for i, field in enumerate(fields) if not isinstance(field, PLAIN)]
    rows = model._base_manager.using(alias).order_by("pk").values_list(*(f.attname for f in fields))

    def converted(row: tuple[Any, ...]) -> tuple[Any, ...]:
        values = list(row)
        for i, field in special:
            values[i] = None if row[i] is None else convert(field, row[i])
        return tuple(values)

    stream = map(converted, rows.iterator(CHUNK))
    while chunk := list(islice(stream, CHUNK)):
        yield chunk


def _as_text(field: models.Field, value: Any) -> str:
    """As PostgreSQL's COPY reads it."""
    if isinstance(field, models.JSONField):
        return json.dumps(value, cls=field.encoder)
    return f"\\x{bytes(value).hex()}" if isinstance(field, models.BinaryField) else str(value)
