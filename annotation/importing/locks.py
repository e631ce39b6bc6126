"""One import at a time in a corpus. The lock ends with its process, however that ends."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock, Timeout


@contextmanager
def try_lock(name: str) -> Iterator[bool]:
    """Whether the lock on the corpus of this name was free, and so is now held."""
    key = int.from_bytes(blake2b(name.encode(), digest_size=7).digest())
    if connection.vendor == "sqlite":
        lock = FileLock(settings.DEIXIS_HOME / "locks" / f"{key:x}")
        with suppress(Timeout):
            lock.acquire(blocking=False)
        try:
            yield lock.is_locked
        finally:
            lock.release()
    else:
        held = _ask("pg_try_advisory_lock", key)
        try:
            yield held
        finally:
            with suppress(Error):  # a lost connection has let go already
                if held:
                    _ask("pg_advisory_unlock", key)


@contextmanager
def lock(name: str, waiting: Callable[[], None]) -> Iterator[None]:
    while True:
        with try_lock(name) as held:
            if held:
                yield
                return
        waiting()
        time.sleep(0.25)


def _ask(function: str, key: int) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [key])
        return cursor.fetchone()[0]
