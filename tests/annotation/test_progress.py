"""The counts start from the labels; these check them against a look at every mention."""

import random

import pytest
from django.utils import timezone

from annotation import places, progress, queue
from annotation.labelling import Judgement, save_labels
from annotation.models import Label
from annotation.plans import change_plan, people_wanted, planned
from tests.corpora import labelled, make_corpus, talk


def conversations(numbers):
    sources = [{}, {"source": "generic"}, {}]
    return [
        talk(labelled(f"A: did you see {n}", **sources[n % 3]), "B: it is, you know, fine") for n in numbers
    ]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"imported": "count", "markers": True},
        {"sample": 25, "share": 40, "people": 3},
        {"words": "see 1"},
    ],
)
def test_counts_are_those_of_every_mention(member, settings):
    corpus, pick = make_corpus(conversations(range(30))), random.Random(0)
    people = [member(corpus, "adjudicator", name) for name in "abc"]
    plan = change_plan(None, corpus, **settings)
    for added in (range(0), range(30, 40)):
        make_corpus(conversations(added))
        ids = list(corpus.mentions.values_list("pk", flat=True))
        for person in people:
            save_labels(person, corpus, [Judgement(pk, "singular") for pk in pick.sample(ids, 15)])
            save_labels(person, corpus, [Judgement(pick.choice(ids), "plural", adjudication=True)])
            queue.deal(person, corpus, 3, skip=queue.deal(person, corpus, 2)[:1])

        labels = Label.objects.filter(current=True, adjudication=False)
        filling = [one.mention_id for one in labels if plan.imported == "count" or not one.batch_id]
        rows = [(one.n, filling.count(one.pk)) for one in planned(plan).annotate(n=people_wanted(plan))]
        assert progress.coverage(None, corpus) == {
            "mentions": len(rows),
            "finished": sum(given >= wanted for wanted, given in rows),
            "places": sum(wanted for wanted, _ in rows),
            "filled": sum(map(min, rows)),
        }
        for annotator in corpus.annotators.exclude(user=None):
            left = places.open_to(annotator, plan, timezone.now()).count()
            assert places.count_open_to(annotator, plan) == left
