from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from annotation.gold import current_labels
from annotation.labelling import Judgement, save_labels
from annotation.models import Label
from modeling.errors import InputError
from tests.corpora import labelled, make_corpus, talk
from tests.labelling import give, ids, plain_corpus


@pytest.fixture
def corpus(db):
    return plain_corpus(1, 3)


@pytest.mark.parametrize(
    ("steps", "gold"),
    [
        ("a:generic", "generic"),
        ("a:generic b:generic", "generic"),
        ("a:generic b:plural", ""),
        ("a:generic b:plural b:generic", "generic"),
        ("a:generic b:plural a:", "plural"),
        ("a:generic a:", ""),
        ("a:generic b:plural A:singular", "singular"),
        ("A:singular a:generic b:generic", "singular"),
        ("A:singular B:plural A:reported", "reported"),
        ("A:singular B:plural B:", "singular"),
        ("a:generic A:singular A:", "generic"),
    ],
)
def test_gold(corpus, member, steps, gold):
    """A capital is that person adjudicating, and an empty label withdraws."""
    people = {name: member(corpus, "adjudicator", name) for name in "ab"}
    for who, label in (step.split(":") for step in steps.split()):
        give(people[who.lower()], corpus, ids(corpus)[:1], label or None, adjudication=who.isupper())
    assert corpus.mentions.order_by("pk")[0].gold == gold
    assert Label.objects.count() == len(steps.split())


def test_a_late_repeat_does_not_undo_a_later_label(corpus, member):
    user = member(corpus, "annotator")
    first, second = (Judgement(ids(corpus)[0], label, key=uuid4()) for label in ("generic", "plural"))
    assert [save_labels(user, corpus, batch) for batch in ([first, first], [first, second], [first])] == [
        1,
        1,
        0,
    ]
    assert [label.sense for label in current_labels(corpus)] == ["plural"]


def test_a_key_used_for_another_label_is_refused_rather_than_dropped(corpus, member):
    user, key = member(corpus, "annotator"), uuid4()
    give(user, corpus, ids(corpus)[:1], key=key)
    with pytest.raises(InputError, match="another label"):
        give(user, corpus, ids(corpus)[1:2], key=key)


def test_one_bad_label_stores_none(corpus, member):
    user, foreign = member(corpus, "annotator"), ids(plain_corpus(1, 1, "other"))
    with pytest.raises(InputError, match=f"no mention {foreign[0]}"):
        give(user, corpus, ids(corpus) + foreign)
    with pytest.raises(InputError, match="not a label"):
        give(user, corpus, ids(corpus), "referential")
    assert not Label.objects.exists()


@pytest.mark.parametrize(("role", "adjudication"), [("viewer", False), ("annotator", True)])
def test_a_role_limits_what_is_saved(corpus, member, role, adjudication):
    with pytest.raises(PermissionDenied):
        give(member(corpus, role), corpus, ids(corpus), adjudication=adjudication)


def test_an_account_does_not_take_over_a_source_of_its_name(db, member):
    corpus = make_corpus([talk(labelled("A: can you see", annotator1="singular"))])
    give(member(corpus, "annotator", "annotator1"), corpus, ids(corpus))
    found = current_labels(corpus).values_list("annotator__name", "sense")
    assert dict(found) == {"annotator1": "singular", "annotator1 (2)": "generic"}


def test_a_revision_of_an_assisted_label_is_assisted(corpus, member):
    user = member(corpus, "annotator")
    give(user, corpus, ids(corpus)[:1], assisted=True)
    give(user, corpus, ids(corpus)[:2], "plural")
    assert [label.assisted for label in current_labels(corpus).order_by("mention")] == [True, False]


def test_a_label_keeps_its_own_time_unless_that_is_to_come(corpus, member):
    user, now, day = member(corpus, "annotator"), timezone.now(), timedelta(days=1)
    for time in (now - day, now + day):
        give(user, corpus, ids(corpus)[:1], time=time)
    early, late = Label.objects.order_by("pk").values_list("created_at", flat=True)
    assert early == now - day
    assert now <= late <= timezone.now()
