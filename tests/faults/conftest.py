from contextlib import ExitStack

import pytest

from tests.faults.lab import Lab
from tests.servers import Postgres, Redis


@pytest.fixture(scope="module")
def stack(request, tmp_path_factory):
    """On PostgreSQL and Redis, unless a test asks for the defaults."""
    with ExitStack() as running:
        home = tmp_path_factory.mktemp("lab") / "home"
        if getattr(request, "param", "") == "sqlite":
            yield running.enter_context(Lab(home))
            return
        postgres, redis = running.enter_context(Postgres()), running.enter_context(Redis())
        lab = running.enter_context(Lab(home, DATABASE_URL=postgres.url, CELERY_BROKER_URL=redis.url))
        lab.postgres, lab.redis = postgres, redis
        yield lab


@pytest.fixture
def gate(tmp_path):
    return tmp_path / "gate"


@pytest.fixture
def lab(stack, gate):
    """Someone labels all through the test, and it ends with `Lab.check`."""
    try:
        with stack.labelling():
            yield stack
        stack.check()
    finally:
        gate.touch()
        stack.stop_workers()


@pytest.fixture
def gated(lab, gate):
    return lambda **params: lab.api.post("start/gated/", gate=str(gate), **params)
