"""Removing what is hidden for good: imports that did not finish, and deleted corpora."""

from django.db.models import Q, QuerySet

from annotation import bulk
from annotation.importing.locks import try_lock
from annotation.models import Annotator, Batch, Conversation, Corpus, Label
from modeling.progress import Progress, silent

_ROWS = 4000


def clear_all(progress: Progress = silent) -> None:
    """Hidden rows whose corpus nobody has locked belong to no running import."""
    untidy = Corpus._base_manager.filter(Q(visible=False) | Q(batches__visible=False))
    for name in set(untidy.values_list("name", flat=True)):
        with try_lock(name) as held:
            if held:
                clear(name, progress)


def clear(name: str, progress: Progress = silent) -> None:
    """The caller holds the lock on this name."""
    turns = bulk.Turns()
    for batch in Batch.objects.filter(Q(visible=False) | Q(corpus__visible=False), corpus__name=name):
        _erase_conversations(Conversation._base_manager.filter(batch=batch), turns, progress)
        while ids := list(Label._base_manager.filter(batch=batch).values_list("pk", flat=True)[:_ROWS]):
            with turns.take():
                bulk.erase(Label._base_manager.filter(pk__in=ids))
        with turns.take():
            bulk.erase(Batch.objects.filter(pk=batch.pk))
            Annotator.objects.filter(corpus=batch.corpus_id, user=None, labels=None).delete()
    for corpus in Corpus._base_manager.filter(name=name, visible=False):
        corpus.delete()


def _erase_conversations(
    conversations: QuerySet[Conversation], turns: bulk.Turns, progress: Progress
) -> None:
    total, done = conversations.count(), 0
    while sizes := list(conversations.order_by("pk").values_list("pk", "utterance_count")[:500]):
        ids, rows = [], 0
        while sizes and rows < _ROWS:
            pk, size = sizes.pop(0)
            ids.append(pk)
            rows += size
        with turns.take():
            bulk.erase(Conversation._base_manager.filter(pk__in=ids))
        done += len(ids)
        progress(done / total, f"Removed {done:,} of {total:,} conversations")
