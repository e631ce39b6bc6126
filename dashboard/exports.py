"""The files that a corpus can be written as. Each is made piece by piece, as it is sent."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotation import exporting
from annotation.access import Actor
from annotation.browsing import Sight
from annotation.formats import convokit, exchange
from annotation.mention_table import Table
from annotation.models import Corpus
from annotation.search import Filters
from dashboard import streams
from modeling.errors import InputError


class Export(NamedTuple):
    title: str
    about: str
    extension: str
    media_type: str
    write: Callable[[Actor, Corpus, Filters], Iterator[bytes]]  # the filters choose among mentions


def _csv(actor: Actor, corpus: Corpus, filters: Filters) -> Iterator[bytes]:
    return streams.as_csv(Table(Sight(actor, corpus), filters).rows())


def _excel(actor: Actor, corpus: Corpus, filters: Filters) -> Iterator[bytes]:
    table = Table(Sight(actor, corpus), filters)
    if len(table.ids) >= streams.EXCEL_ROWS:
        raise InputError(
            f"Excel holds {streams.EXCEL_ROWS:,} rows, too few for {len(table.ids):,} mentions. Use CSV."
        )
    return streams.as_excel(table.rows())


EXPORTS = {
    "jsonl": Export(
        "Exchange format",
        "Everything, with the history of each label. Importing it gives the same corpus.",
        "jsonl",
        "application/jsonl",
        lambda actor, corpus, _: exchange.write(exporting.conversations(actor, corpus)),
    ),
    "convokit": Export(
        "ConvoKit",
        "A zipped corpus folder. Mentions, labels and acts are in each utterance's metadata.",
        "zip",
        "application/zip",
        lambda actor, corpus, _: streams.as_zip(convokit.write(exporting.conversations(actor, corpus))),
    ),
    "csv": Export(
        "Mentions as CSV",
        "A row for each mention, with its context, labels and gold.",
        "csv",
        "text/csv",
        _csv,
    ),
    "xlsx": Export(
        "Mentions for Excel",
        "The same rows. Add a column of labels, and import the sheet again.",
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        _excel,
    ),
}


def export_named(format: str) -> Export:
    if format not in EXPORTS:
        raise InputError(f"There is no export format “{format}”. Choose from {', '.join(EXPORTS)}.")
    return EXPORTS[format]


def download(actor: Actor, corpus: Corpus, format: str, filters: Filters) -> StreamingHttpResponse:
    export = export_named(format)
    response = StreamingHttpResponse(export.write(actor, corpus, filters), content_type=export.media_type)
    name = f"{slugify(corpus.name, allow_unicode=True) or 'corpus'}.{export.extension}"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
