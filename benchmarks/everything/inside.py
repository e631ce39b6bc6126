"""Calls one function of this package in a store: `python -m benchmarks.everything.inside MODULE.NAME ...`."""

import os
import sys
from pkgutil import resolve_name

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "dashboard.settings"
    django.setup()
    resolve_name(f"benchmarks.everything.{sys.argv[1]}")(*sys.argv[2:])
