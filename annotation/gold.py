"""Which labels count, and the gold label that follows from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.db import connection
from django.db.models import Q, QuerySet

from annotation.models import Batch, Corpus, Label, Mention
from annotation.prepared import prepared

_AT_ONCE = 5000


def current_labels(corpus: Corpus) -> QuerySet[Label]:
    """Each annotator's latest label of each mention. Adjudications are not among them."""
    return Label.objects.filter(annotator__corpus=corpus, current=True, adjudication=False)


def decisions(corpus: Corpus) -> QuerySet[Label]:
    """Each adjudicator's latest decision on each mention."""
    return Label.objects.filter(annotator__corpus=corpus, current=True, adjudication=True)


def gold_of(labels: Iterable[tuple[str, bool]]) -> str:
    """From current (sense, adjudication) pairs: the latest decision, else the unanimous sense, else none."""
    labels = list(labels)
    if decided := [sense for sense, adjudication in labels if adjudication]:
        return decided[-1]
    senses = {sense for sense, _ in labels}
    return senses.pop() if len(senses) == 1 else ""


def lock(corpus_id: int) -> None:
    """Make writers of one corpus's labels take turns until the transaction ends, as SQLite does anyway."""
    if connection.features.has_select_for_update:
        list(Corpus._base_manager.filter(pk=corpus_id).select_for_update(no_key=True).values_list("pk"))


def refresh(mention_ids: Iterable[int], hidden: Batch | None = None) -> None:
    """Bring `Label.current` and `Mention.gold` up to date. Call it in a transaction, after `lock`.

    The labels of the `hidden` batch count too: that is for its own mentions, which nobody sees yet.
    """
    for ids in _chunks(list(set(mention_ids))):
        rows = _revisions(ids, hidden=hidden.pk if hidden else None)
        latest, was_current = {}, set()
        for pk, mention, annotator, adjudication, sense, current in rows:
            latest[mention, annotator, adjudication] = (pk, mention, sense, adjudication)
            if current:
                was_current.add(pk)

        is_current, standing = set(), defaultdict(list)
        for pk, mention, sense, adjudication in sorted(latest.values()):
            if sense:
                is_current.add(pk)
                standing[mention].append((sense, adjudication))
        _update(Label._base_manager.all(), was_current - is_current, current=False)
        _update(Label._base_manager.all(), is_current - was_current, current=True)

        by_gold = defaultdict(list)
        for mention in ids:
            by_gold[gold_of(standing[mention])].append(mention)
        for gold, mentions in by_gold.items():
            _update(Mention._base_manager.all(), mentions, gold=gold)


@prepared
def _revisions(mentions: list[int], *, hidden: int | None) -> QuerySet:
    counted = Q(batch=None) | Q(batch__visible=True) | Q(batch=hidden)
    rows = Label._base_manager.filter(counted, mention_id__in=mentions).order_by("id")
    return rows.values_list("id", "mention_id", "annotator_id", "adjudication", "sense", "current")


def _update(rows: QuerySet, ids: Iterable[int], **values: object) -> None:
    for chunk in _chunks(list(ids)):
        rows.filter(pk__in=chunk).update(**values)


def _chunks(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE))
