import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from dashboard.management.base import DeixisCommand
from dashboard.management.slots import add_slot_arguments, slots_from
from worker.registry import process_name
from worker.service import Service


class Command(DeixisCommand):
    help = "Start a worker, on this machine or any that shares the database and files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_slot_arguments(parser)

    def run(self, **options: Any) -> None:
        slots = slots_from(options)
        with Service(slots), suppress(KeyboardInterrupt):
            self.stdout.write(f"Worker {process_name()} is ready for {' and '.join(slots)} jobs.")
            self.stdout.flush()
            while True:
                signal.pause()
