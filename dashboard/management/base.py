"""What every `deixis` command shares: `--json`, progress on stderr, and mistakes without a traceback."""

import json
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder

from dashboard import installation
from dashboard.management.columns import aligned
from dashboard.management.screening import ScreenedOutput, screened
from modeling.errors import InputError
from modeling.progress import Progress


def _interrupt_again(ignored: sys.UnraisableHookArgs) -> None:
    """Python drops a Ctrl-C that lands in a finalizer."""
    if ignored.exc_type is KeyboardInterrupt:
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    else:
        sys.__unraisablehook__(ignored)


class DeixisCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def run(self, **options: Any) -> Any:
        """Do the work. What is returned is printed: as JSON with `--json`, else by `show`."""
        raise NotImplementedError

    def show(self, result: Any) -> None:
        self.stdout.write(str(result))

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print the result as one JSON value")
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):  # a script starts a background command deaf to SIGINT
            signal.signal(stop, signal.default_int_handler)
        sys.unraisablehook = _interrupt_again
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            self.stderr.write("Stopped.")
            sys.exit(130)

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout, self.stderr = ScreenedOutput(self.stdout), ScreenedOutput(self.stderr)
        try:
            installation.migrate(settings.DEIXIS_HOME)
            result = self.run(**options)
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        if result is None:
            return
        if options["json"]:
            self.stdout.write(json.dumps(result, cls=DjangoJSONEncoder, allow_nan=False))
        else:
            self.show(result)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        width = shutil.get_terminal_size().columns if self.stdout.isatty() else 200
        self.stdout.write("\n".join(aligned(header, rows, width)))

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        from rich import progress as bars
        from rich.console import Console

        console = Console(stderr=True)
        columns = (
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TextColumn("{task.description}", markup=False),
        )
        with bars.Progress(
            *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        ) as bar:
            task = bar.add_task("", total=1)
            tenths = 0

            def report(fraction: float, message: str, point: Mapping[str, float] | None = None) -> None:
                nonlocal tenths
                message = screened(message)
                bar.update(task, completed=fraction, description=message)
                if bar.disable and int(fraction * 10) > tenths:
                    tenths = int(fraction * 10)
                    print(f"{fraction:4.0%} {message}", file=sys.stderr)

            yield report
