"""The data folder and its database: made on first use, and upgraded with care."""

import os
import secrets
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections
from filelock import FileLock

from modeling.errors import InputError

OUR_APPS = ("annotation", "dashboard", "worker")
MIGRATION_LOCK = 0x646569786973  # "deixis"


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        # Linking is atomic and never replaces, so processes that start together end with one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


def migrate(home: Path) -> None:
    """Bring the database up to this version. An SQLite one that holds anything is copied first."""
    connection = connections[DEFAULT_DB_ALIAS]
    with FileLock(home / "migrate.lock"), _alone(connection):
        applied, pending = survey(connection, "database")
        if pending and applied and connection.vendor == "sqlite":
            copy = home / "backups" / time.strftime("before-upgrade-%Y%m%d-%H%M%S.sqlite3")
            copy.parent.mkdir(exist_ok=True)
            copy_sqlite(connection, copy.with_suffix(".part"))
            copy.with_suffix(".part").rename(copy)
            print(f"Upgrading the database. Its present state is kept in {copy}", file=sys.stderr)
        if pending:
            call_command("migrate", verbosity=0, skip_checks=True)


def survey(connection: Any, noun: str) -> tuple[bool, bool]:
    """Whether any migration is applied, and whether any is still to be. A newer store is refused."""
    from django.db.migrations.loader import MigrationLoader

    loader = MigrationLoader(connection)
    applied, known = set(loader.applied_migrations), set(loader.disk_migrations)
    if any(app in OUR_APPS for app, _ in applied - known):
        raise InputError(f"This {noun} was written by a newer version of Deixis. Upgrade Deixis to use it.")
    return bool(applied), bool(set(loader.graph.nodes) - applied)


def copy_sqlite(connection: Any, path: Path) -> None:
    """A copy of one moment, even while others write."""
    connection.ensure_connection()
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)


@contextmanager
def _alone(connection: Any) -> Iterator[None]:
    """Machines that start together share PostgreSQL, but no lock file."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
