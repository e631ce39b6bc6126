"""Zip, CSV and Excel files, made piece by piece so that a download starts at once and needs little memory."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain
from typing import Any

from dashboard.tables import inert

Chunks = Iterable[Sequence[Sequence[Any]]]  # lists of rows

EXCEL_ROWS = 1_048_576
_EXCEL_CELL = 32_000
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats"
_SHEET = f"{_TYPE}-officedocument.spreadsheetml"


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self.pieces.append(bytes(data))
        return len(data)

    def drain(self) -> Iterator[bytes]:
        pieces, self.pieces = self.pieces, []
        return filter(None, pieces)


def as_zip(files: Iterable[tuple[str, Iterable[bytes]]], large: bool = True) -> Iterator[bytes]:
    """`large` admits files over 2 GB."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in files:
            with archive.open(name, "w", force_zip64=large) as member:
                for piece in pieces:
                    member.write(piece)
                    yield from pipe.drain()
    yield from pipe.drain()


def as_csv(chunks: Chunks) -> Iterator[bytes]:
    yield "\ufeff".encode()  # how Excel knows UTF-8
    for rows in chunks:
        text = io.StringIO()
        csv.writer(text).writerows(
            [inert(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in rows
        )
        yield text.getvalue().encode()


def as_excel(chunks: Chunks) -> Iterator[bytes]:
    """Text is stored as text, which Excel never runs. The libraries write nothing until the last row."""
    frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    views = f'<sheetViews><sheetView workbookViewId="0">{frozen}</sheetView></sheetViews>'
    head = f'<worksheet xmlns="{_MAIN}">{views}<sheetData>'.encode()
    body = ("".join([f"<row>{''.join(map(_cell, row))}</row>" for row in rows]).encode() for rows in chunks)
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}-package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_SHEET}.sheet.main+xml"/>'
        f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_SHEET}.worksheet+xml"/></Types>',
        "_rels/.rels": _relation("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
        '<sheets><sheet name="Mentions" sheetId="1" r:id="rId1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _relation("worksheet", "worksheets/sheet1.xml"),
    }
    sheet = "xl/worksheets/sheet1.xml", chain([head], body, [b"</sheetData></worksheet>"])
    return as_zip([*((name, [xml.encode()]) for name, xml in parts.items()), sheet], large=False)


def _relation(kind: str, target: str) -> str:
    relation = f'<Relationship Id="rId1" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{relation}</Relationships>'


def _cell(value: str | float) -> str:
    if not isinstance(value, str):
        return f"<c><v>{value}</v></c>"
    if not value:
        return "<c/>"
    text = escape(value[:_EXCEL_CELL], quote=False)
    if "_x" in text or not text.isprintable():
        text = _NOT_IN_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
