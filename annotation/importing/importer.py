"""An import is written in chunks into a hidden batch, which one transaction then reveals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import msgspec
from django.db import Error, transaction
from django.db.models import F

from annotation import bulk, gold, models, splits
from annotation.access import Actor, Right, rights
from annotation.formats.archives import Source
from annotation.formats.base import Reading
from annotation.formats.checks import complete
from annotation.formats.reader import read_sources
from annotation.importing import leftovers, locks
from annotation.importing.labels import LabelWriter
from annotation.importing.matching import Matcher, Placed
from annotation.importing.report import Report, Tally
from annotation.importing.rows import Rows
from annotation.models import Batch, Corpus, Membership
from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.progress import Progress, silent

CHUNK = 3000  # rows
_MANY = 1000  # conversations
_LOOKED_UP = models.Conversation, models.Mention, models.Label  # while importing

Commit = Callable[[], AbstractContextManager[dict[str, Any]]]  # a transaction, and a place for the result


@contextmanager
def _commit() -> Iterator[dict[str, Any]]:
    with transaction.atomic():
        yield {}


def check_target(actor: Actor, name: str) -> Corpus | None:
    """The corpus of this name, if there is one and the actor may add to it."""
    if not 0 < len(name.strip()) <= 100 or not name.isprintable():
        raise InputError("A corpus needs a name of 1 to 100 printable characters.")
    corpus = Corpus.objects.filter(name=name.strip()).first()
    if corpus and Right.MANAGE not in rights(actor, corpus):
        raise InputError(f"The name “{corpus.name}” is taken by a corpus that you do not own.")
    return corpus


def import_files(
    actor: Actor,
    name: str,
    sources: Sequence[Source],
    reading: Reading | None = None,
    progress: Progress = silent,
    commit: Commit = _commit,
) -> Report:
    """Add to the corpus of this name, which is made if there is none. A job gives its own `commit`."""
    reading = reading or Reading()
    names = [source.name.rpartition("/")[2] for source in sources[:5]]
    return _import(actor, name.strip(), read_sources(sources, reading), reading, progress, names, commit)


def import_conversations(actor: Actor, name: str, conversations: Iterable[Conversation]) -> Report:
    return _import(actor, name.strip(), map(complete, conversations), Reading(), silent, [], _commit)


def _import(
    actor: Actor,
    name: str,
    conversations: Iterable[Conversation],
    reading: Reading,
    progress: Progress,
    sources: list[str],
    commit: Commit,
) -> Report:
    check_target(actor, name)
    leftovers.clear_all()
    with locks.lock(name, waiting=lambda: progress(0, "Waiting for another import into this corpus")):
        leftovers.clear(name)
        corpus = check_target(actor, name) or Corpus.objects.create(name=name, visible=False)
        try:
            writer = _Writer(corpus, reading, Report(corpus.pk, sources=sources))
            for chunk in _chunks(conversations, reading):
                writer.write(chunk)
                message = (
                    f"{writer.report.conversations:,} conversations, {writer.report.mentions:,} mentions"
                )
                progress(min(reading.file.fraction(), 0.99) if reading.file else 0, message)
            if writer.report.conversations >= _MANY:
                bulk.analyse(*_LOOKED_UP, models.Utterance)
            if writer.report.conversations:
                everything = models.Conversation._base_manager.filter(corpus=corpus)
                writer.report.duplicated = len(splits.straddling(everything, "digest"))
            with commit() as result:
                report = writer.reveal(actor)
                result.update(report.added, corpus=corpus.pk, batch=writer.batch.pk, summary=report.summary)
                result["skipped"] = report.skipped
            return report
        except BaseException:
            with suppress(Error):  # what stays is hidden, and the next import clears it
                leftovers.clear(name)
            raise


def _chunks(conversations: Iterable[Conversation], reading: Reading) -> Iterator[list[Placed]]:
    chunk: list[Placed] = []
    rows = 0
    for conversation in conversations:
        chunk.append((conversation, reading.place))
        rows += 1 + sum([1 + len(turn.mentions) + len(turn.labels) for turn in conversation.turns])
        if rows >= CHUNK:
            yield chunk
            chunk, rows = [], 0
    if chunk:
        yield chunk


class _Writer:
    def __init__(self, corpus: Corpus, reading: Reading, report: Report) -> None:
        self.corpus, self.reading, self.report = corpus, reading, report
        self.batch = Batch.objects.create(corpus=corpus)
        self.matcher = Matcher(self.batch, reading)
        self.labels = LabelWriter(self.batch, reading)
        self.tally = Tally(corpus.tally)
        self.turns = bulk.Turns()
        self.analysed = _MANY // 2

    def write(self, chunk: list[Placed]) -> None:
        new, known = self.matcher.divide(chunk)
        if new:
            rows = Rows(new)
            with self.turns.take():
                labelled = rows.insert(self.batch)
                self.labels.write(labelled)
                gold.refresh((mention for mention, _ in labelled), hidden=self.batch)
            self.tally.add(new)
            self.report.conversations += len(new)
            self.report.utterances += len(rows.utterances)
            self.report.mentions += len(rows.mentions)
            if self.report.conversations >= 2 * self.analysed:
                self.analysed = self.report.conversations
                bulk.analyse(*_LOOKED_UP)
        if known and (labels := self.matcher.labels_of(known)):
            with self.turns.take():
                self.labels.write_new(labels)

    def reveal(self, actor: Actor) -> Report:
        report, reading, corpus = self.report, self.reading, self.corpus
        gold.lock(corpus.pk)
        report.labels = self.labels.count
        report.formats, report.skipped, report.skips = {**reading.formats}, {**reading.skipped}, reading.skips
        if not corpus.visible and not report.conversations:
            cause = f" {reading.skips[0].reason}." if reading.skips else ""
            raise InputError(
                f"There is no corpus named “{corpus.name}”, and nothing to make one from.{cause}"
            )
        if not Corpus._base_manager.filter(pk=corpus.pk, visible=corpus.visible).update(
            visible=True,
            conversation_count=F("conversation_count") + report.conversations,
            utterance_count=F("utterance_count") + report.utterances,
            mention_count=F("mention_count") + report.mentions,
            tally=self.tally.counts,
        ):
            raise InputError(f"“{corpus.name}” was deleted during the import.")
        if actor and not corpus.visible:
            Membership.objects.create(corpus=corpus, user=actor, role=Membership.Role.OWNER)
        Batch.objects.filter(pk=self.batch.pk).update(visible=True, report=msgspec.to_builtins(report))
        gold.refresh(self.labels.relabelled)
        return report
