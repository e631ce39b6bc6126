import signal
import socket
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from dashboard.management.base import DeixisCommand
from dashboard.management.slots import add_slot_arguments, slots_from
from modeling.errors import InputError
from worker.registry import live_workers, process_name
from worker.service import Service


class Command(DeixisCommand):
    help = "Start a worker, on this machine or any that shares the database and files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_slot_arguments(parser)
        parser.add_argument("--check", action="store_true", help="only fail if none is alive on this machine")

    def run(self, **options: Any) -> None:
        if options["check"]:
            if not live_workers().filter(name__startswith=f"{socket.gethostname()}:").exists():
                raise InputError("No worker is running on this machine.")
            return
        slots = slots_from(options)
        with Service(slots), suppress(KeyboardInterrupt):
            self.stdout.write(f"Worker {process_name()} is ready for {' and '.join(slots)} jobs.")
            self.stdout.flush()
            while True:
                signal.pause()
