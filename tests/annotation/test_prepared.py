import random
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db.models import Q
from django.utils import timezone

from annotation.models import Annotator, Label, Mention, Plan
from annotation.prepared import prepared
from tests.corpora import make_corpus, talk

pytestmark = pytest.mark.django_db


def test_a_prepared_query_answers_as_django_does_whatever_it_was_asked_before():
    corpus = make_corpus([talk(*(f"A: can you see {n}" for n in range(40)))])
    annotator, now = Annotator.objects.create(corpus=corpus, name="a"), timezone.now()
    ids, keys = list(corpus.mentions.values_list("pk", flat=True)), [uuid4() for _ in range(40)]
    Label.objects.bulk_create(
        Label(annotator=annotator, mention_id=pk, key=key, unsure=n % 2, created_at=now - timedelta(hours=n))
        for n, (pk, key) in enumerate(zip(ids, keys, strict=True))
    )

    def query(mentions, keys, since, *, unsure, whole):
        rows = Label.objects.filter(Q(mention__in=mentions) | Q(key__in=keys), created_at__gt=since)
        rows = rows.filter(unsure=unsure).order_by("pk")
        return rows if whole else rows.values_list("key", "unsure", "created_at", "mention__start")

    def plain(rows):
        return [row if isinstance(row, tuple) else (row.pk, row.key, row.created_at) for row in rows]

    quick, rng, found = prepared(query), random.Random(0), 0
    for _ in range(200):
        mentions = rng.sample(ids, rng.choice([0, 1, 3, 3, 40]))
        values = mentions, rng.sample(keys, rng.randrange(3)), now - timedelta(hours=rng.randrange(50))
        shape = {"unsure": rng.random() < 0.5, "whole": rng.random() < 0.5}
        expected = plain(query(*values, **shape))
        assert plain(quick(*values, **shape)) == expected
        found += len(expected)
    assert found > 200


def test_a_query_is_written_once_and_again_when_an_instance_that_shapes_it_changes():
    corpus, built = make_corpus([talk("A: can you", "B: I think you can")]), []

    @prepared
    def said(after, *, plan):
        built.append(plan.words)
        return Mention.objects.filter(pk__gt=after, utterance__text__contains=plan.words).values_list("start")

    plan = Plan(corpus=corpus, words="think")
    assert (said(0, plan=plan), said(2**62, plan=plan)) == ([(8,)], [])
    plan.words = "can you"
    assert said(0, plan=plan) == [(4,)]
    assert built == ["think", "can you"]
    assert said(2**70, plan=plan) == []
