"""The `deixis` command. Django's own commands still run, but are not listed."""

import difflib
import gc
import os
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core import management
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from dashboard import installation
from modeling.errors import InputError


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "dashboard.settings"
    arguments = sys.argv[1:]
    if arguments in (["--version"], ["version"]):
        from importlib.metadata import version

        print(f"deixis {version('deixis')}")
        return
    # Looking for garbage among the modules, as they load and again at exit, is a quarter of a short command.
    gc.set_threshold(50_000)
    try:
        django.setup()
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Deixis cannot start: {error}")
    gc.freeze()
    own = sorted(management.find_commands(str(Path(__file__).parent / "management")))
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(overview(own))
    elif arguments[0] not in (*management.get_commands(), "help"):
        guess = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(arguments[0], own, 1))
        sys.exit(f"There is no command {arguments[0]!r}.{guess} `deixis --help` lists them.")
    else:
        try:
            if arguments[0] == "migrate":  # Django's own would neither back up nor refuse a newer store
                installation.migrate(settings.DEIXIS_HOME)
            management.execute_from_command_line(["deixis", *arguments])
        except InputError as error:
            sys.exit(str(error))
        except DatabaseError as error:
            sys.exit(f"The database cannot be used: {error}".strip())


def overview(names: list[str]) -> str:
    lines = ["usage: deixis COMMAND [options]", ""]
    for name in sorted(names, key=lambda name: name != "serve"):
        summary = management.load_command_class("dashboard", name).help.partition(". ")[0].rstrip(".")
        lines.append(f"  {name:<12}{summary}")
    return "\n".join([*lines, "", "Start with `deixis serve`. `deixis COMMAND --help` describes a command."])
