"""Clocks, and the cells of the tables that the benchmarks print."""

import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def repeated(work: Callable[[], object], times: int) -> list[float]:
    """Seconds for each call. One more comes first and is left out, since it may load code."""
    return [seconds(work) for _ in range(times + 1)][1:]


def shown(taken: float) -> str:
    if taken >= 2:
        return f"{taken:,.1f} s"
    return f"{1000 * taken:,.{0 if taken >= 0.1 else 1}f} ms"


def beside(peer: float, own: float) -> str:
    """A peer's time, and how many times as long it is as Deixis's."""
    return f"{shown(peer)} ({peer / own:.{1 if peer >= own else 2}f}×)"


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def header(title: str, *columns: str) -> str:
    return f"{row(title, *columns)}\n|---|{'--:|' * len(columns)}"
