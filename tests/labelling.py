"""Labelling in a line or two."""

from annotation import queue
from annotation.labelling import Judgement, save_labels
from tests.corpora import make_corpus, talk


def plain_corpus(conversations=4, turns=5, name="talk"):
    """One unlabelled mention in each turn."""
    lines = [[f"{'AB'[t % 2]}: can you see {c} {t}" for t in range(turns)] for c in range(conversations)]
    return make_corpus([talk(*each) for each in lines], name)


def ids(corpus):
    return list(corpus.mentions.order_by("pk").values_list("pk", flat=True))


def give(user, corpus, mentions, label="generic", **options):
    return save_labels(user, corpus, [Judgement(pk, label, **options) for pk in mentions])


def work(user, corpus, count=500, label="generic"):
    """Label the person's next mentions, and return their ids."""
    dealt = queue.deal(user, corpus, count)
    give(user, corpus, dealt, label)
    return dealt
