"""The files that a corpus can be written as. Each is made piece by piece, as it is sent."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotation import exporting
from annotation.access import Actor
from annotation.formats import exchange
from annotation.models import Corpus
from modeling.errors import InputError


class Export(NamedTuple):
    title: str
    about: str
    extension: str
    media_type: str
    write: Callable[[Actor, Corpus], Iterator[bytes]]


EXPORTS = {
    "jsonl": Export(
        "Exchange format",
        "Everything, with the history of each label. Importing it gives the same corpus.",
        "jsonl",
        "application/jsonl",
        lambda actor, corpus: exchange.write(exporting.conversations(actor, corpus)),
    ),
}


def export_named(format: str) -> Export:
    if format not in EXPORTS:
        raise InputError(f"There is no export format “{format}”. Choose from {', '.join(EXPORTS)}.")
    return EXPORTS[format]


def download(actor: Actor, corpus: Corpus, format: str) -> StreamingHttpResponse:
    export = export_named(format)
    response = StreamingHttpResponse(export.write(actor, corpus), content_type=export.media_type)
    name = f"{slugify(corpus.name, allow_unicode=True) or 'corpus'}.{export.extension}"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
