"""The options that `serve` and `worker` share."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from modeling.errors import InputError
from worker.models.job import Queue


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 64:
        raise ArgumentTypeError("must be a whole number from 1 to 64")
    return int(text)


def add_slot_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--queues", default="short,training", help="short, training, or both (the default)")
    parser.add_argument("--training-slots", type=_count, default=1, metavar="N", help="at once (default 1)")
    parser.add_argument("--short-slots", type=_count, default=2, metavar="N", help="at once (default 2)")


def slots_from(options: dict[str, Any]) -> dict[str, int]:
    queues = options["queues"].lower().replace(",", " ").split()
    if not queues or not set(queues) <= set(Queue.values):
        raise InputError(f"The queues are {' and '.join(Queue.values)}, not {options['queues']!r}.")
    return {queue: options[f"{queue}_slots"] for queue in queues}
