"""Rows as aligned text for a terminal. rich's tables would take a second for every thousand rows."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from dashboard.management.screening import screened

GAP = "   "
_NARROWEST = 12


def aligned(header: Sequence[str], rows: Iterable[Sequence[object]], width: int) -> Iterator[str]:
    """The lines of a table. The widest columns wrap until it fits `width`."""
    cells = [[_lines(cell) for cell in row] for row in (header, *rows)]
    widths = [max(cell_len(line) for cell in column for line in cell) for column in zip(*cells, strict=True)]
    widths = _fitted(widths, width - len(GAP) * (len(widths) - 1))
    for number, row in enumerate(cells):
        for pieces in zip_longest(*map(_wrapped, row, widths, strict=True), fillvalue=""):
            padded = (text + " " * (room - cell_len(text)) for text, room in zip(pieces, widths, strict=True))
            yield GAP.join(padded).rstrip()
        if not number:
            yield "─" * (sum(widths) + len(GAP) * (len(widths) - 1))


def _lines(cell: object) -> list[str]:
    return screened(str(cell).replace("\t", " ")).splitlines() or [""]


def _fitted(widths: list[int], room: int) -> list[int]:
    caps = range(min(room, max(widths)), _NARROWEST, -1)
    cap = next((cap for cap in caps if sum(min(cap, width) for width in widths) <= room), _NARROWEST)
    return [min(cap, width) for width in widths]


def _wrapped(lines: list[str], width: int) -> list[str]:
    pieces = []
    for line in lines:
        size = cell_len(line)
        pieces += textwrap.wrap(line, width * len(line) // size) if size > width else [line]
    return pieces
