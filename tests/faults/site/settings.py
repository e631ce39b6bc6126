"""Deixis as it is, with one more kind of job and a route that starts one."""

from dashboard.settings import *  # noqa: F403
from dashboard.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.faults.site"]
ROOT_URLCONF = "tests.faults.site.urls"
