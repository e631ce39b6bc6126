"""A small corpus to try Deixis on. A model wrote its talk and both of its sets of labels."""

from pathlib import Path

from django.contrib.auth.models import User

from annotation.access import Right, corpora_for
from annotation.formats.archives import sources_at
from annotation.importing.importer import import_files
from annotation.importing.report import Report
from annotation.models import Corpus

FILE = Path(__file__).with_name("conversations.jsonl")
NAME = "Sample"


def load(user: User | None) -> Report:
    """Loading it again adds nothing. Where someone else has loaded it, the user gets a copy of their own."""
    others = Corpus.objects.filter(name=NAME).exclude(pk__in=corpora_for(user, Right.MANAGE))
    name = f"{NAME} for {user}"[:100] if others.exists() else NAME
    return import_files(user, name, sources_at([FILE]))
