import pytest
from django.core.exceptions import PermissionDenied

from annotation import progress, queue
from annotation.adjudication import KINDS, cases, refer
from annotation.items import items
from tests.labelling import give, ids, plain_corpus


@pytest.fixture
def corpus(db, member):
    """Four mentions: agreed, disputed, agreed though unsure, and unlabelled."""
    corpus = plain_corpus(1, 4)
    first, second = (member(corpus, "annotator", name) for name in "ab")
    agreed, disputed, unsure, _ = ids(corpus)
    give(first, corpus, [agreed, disputed, unsure])
    give(second, corpus, [agreed])
    give(second, corpus, [disputed], "plural", note="the whole room")
    give(second, corpus, [unsure], unsure=True)
    return corpus


def lists(corpus):
    return {kind: [ids(corpus).index(mention.pk) for mention in cases(None, corpus, kind)] for kind in KINDS}


def test_a_decision_closes_a_case_and_withdrawing_it_opens_it_again(corpus, member):
    judge, before = member(corpus, "adjudicator"), lists(corpus)
    assert before == {"disputed": [1], "unsure": [2], "referred": [], "decided": []}
    give(judge, corpus, ids(corpus)[1:3], "plural", adjudication=True)
    assert lists(corpus) == {"disputed": [], "unsure": [], "referred": [], "decided": [1, 2]}
    assert [(p.adjudicated.right, p.adjudicated.of) for p in progress.people(judge, corpus)] == [
        (0, 2),
        (1, 2),
    ]
    give(judge, corpus, ids(corpus)[1:3], None, adjudication=True)
    assert lists(corpus) == before


def test_a_referral_waits_for_a_later_decision(corpus, member):
    judge, mention = member(corpus, "adjudicator"), ids(corpus)[:1]
    for _ in range(2):
        refer(judge, corpus, mention, "A classifier says otherwise.")
        assert lists(corpus)["referred"] == [0]
        give(judge, corpus, mention, adjudication=True)
        assert lists(corpus)["referred"] == []


def test_others_labels_show_when_adjudicating_and_never_when_labelling(corpus, member):
    owner, disputed = member(corpus, "owner"), ids(corpus)[1:2]
    opinions = items(owner, corpus, disputed, adjudicating=True)["items"][0]["labels"]
    assert [(o["annotator"], o["label"], o["note"]) for o in opinions] == [
        ("a", "generic", ""),
        ("b", "plural", "the whole room"),
    ]
    give(owner, corpus, disputed, "reported", adjudication=True)
    assert "label" not in str(items(owner, corpus, ids(corpus)))
    with pytest.raises(PermissionDenied):
        items(member(corpus, "annotator"), corpus, disputed, adjudicating=True)


def test_nobody_is_dealt_what_they_adjudicated(corpus, member):
    judge = member(corpus, "adjudicator")
    give(judge, corpus, ids(corpus)[3:], adjudication=True)
    assert queue.deal(judge, corpus, 9) == []
