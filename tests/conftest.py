import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, max_examples=50, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        asks = {"db", "transactional_db", "django_db_setup"} & set(item.fixturenames)
        if (asks or item.get_closest_marker("django_db")) and not item.get_closest_marker("once"):
            item.add_marker("database")


def missing(reason):
    """Skip for want of something outside the project. CI supplies everything, so there it is a failure."""
    (pytest.fail if os.environ.get("DEIXIS_TEST_EVERYTHING") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("DEIXIS_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        missing("DEIXIS_TEST_DATA does not name the folder of public corpora")
    return Path(folder).resolve()


@pytest.fixture
def member(db, django_user_model):
    """member(corpus, role): a new account with that role in the corpus."""
    from annotation.models import Membership

    def add(corpus, role, username=None):
        user = django_user_model.objects.create_user(username or role)
        Membership.objects.create(corpus=corpus, user=user, role=role)
        return user

    return add
