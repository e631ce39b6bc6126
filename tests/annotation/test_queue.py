from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from annotation import predictions, progress, queue
from annotation.gold import current_labels
from annotation.items import items
from annotation.models import Assignment
from annotation.plans import change_plan, planned
from modeling.errors import InputError
from tests.corpora import labelled, make_corpus, talk
from tests.labelling import give, ids, plain_corpus, work


@pytest.fixture
def corpus(db):
    return plain_corpus(8, 5)


@pytest.fixture
def team(corpus, member):
    return [member(corpus, "annotator", f"annotator{n}") for n in range(4)]


def expire(user):
    held = Assignment.objects.filter(annotator__user=user, expires_at__isnull=False)
    held.update(expires_at=timezone.now() - timedelta(seconds=1))


def test_by_default_each_mention_goes_to_two_people(corpus, team):
    first, second, third = (queue.deal(user, corpus, 5) for user in team[:3])
    assert (first, second, third) == (ids(corpus)[:5], ids(corpus)[:5], ids(corpus)[5:10])
    assert queue.deal(team[0], corpus, 7) == ids(corpus)[:7]


@pytest.mark.parametrize("free", [expire, "leave", "skip"])
def test_a_place_that_comes_free_is_dealt_again(corpus, team, free):
    change_plan(None, corpus, people=1)
    held = queue.deal(team[0], corpus, 3)
    work(team[1], corpus, 3)
    if free == "leave":
        queue.leave(team[0], corpus)
    elif free == "skip":
        assert not set(queue.deal(team[0], corpus, 3, skip=held)) & set(held)
    else:
        free(team[0])
    assert queue.deal(team[1], corpus, 3) == held


def test_a_withdrawn_label_goes_back_to_the_same_person(corpus, team):
    change_plan(None, corpus, people=1)
    done = work(team[0], corpus, 2)
    give(team[0], corpus, done[1:], None)
    assert done[1] not in queue.deal(team[1], corpus, 50)
    assert queue.deal(team[0], corpus, 50) == done[1:]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_people_do_the_plan_is_met_exactly(corpus, team, seed):
    random = Random(seed)
    change_plan(None, corpus, sample=30, share=40, people=3)
    for _ in range(40):
        user = random.choice(team)
        dealt = queue.deal(user, corpus, random.randint(1, 6))
        give(user, corpus, dealt[: random.randint(0, 3)])
        match random.randrange(6):
            case 0:
                expire(user)
            case 1:
                queue.leave(user, corpus)
            case 2:
                queue.deal(user, corpus, 1, skip=dealt[-1:])
            case 3:
                give(user, corpus, dealt[:1], None)
    for user in team:
        queue.revisit(user, corpus)
        work(user, corpus)
    people = Counter(current_labels(corpus).values_list("mention", flat=True))
    assert Counter(people.values()) == {3: 12, 1: 18}
    assert progress.coverage(None, corpus) == {"mentions": 30, "finished": 30, "places": 54, "filled": 54}


def test_a_sample_is_scattered_nested_and_kept_through_imports(db):
    corpus = plain_corpus(40, 10)
    small, large = (set(planned(change_plan(None, corpus, sample=n))) for n in (100, 200))
    assert (len(small), len(large)) == (100, 200)
    assert small < large
    assert 35 <= sum(mention.pk <= ids(corpus)[199] for mention in small) <= 65
    make_corpus([talk(*[f"A: you {n}" for n in range(50)])])
    assert set(planned(change_plan(None, corpus, people=3))) == large


def test_filters(db, member):
    corpus = make_corpus(
        [
            talk("A: it is, you know, 100% cold", "B: do you know why", split="train"),
            talk("A: can you see", split="test"),
        ]
    )
    user, (filler, literal, other) = member(corpus, "annotator"), ids(corpus)
    for changes, expected in [
        ({}, [literal, other]),
        ({"markers": True}, [filler, literal, other]),
        ({"split": "train"}, [filler, literal]),
        ({"words": "%"}, [filler]),
        ({"words": "", "role": "Responder"}, [literal]),
    ]:
        change_plan(None, corpus, **changes)
        assert queue.deal(user, corpus, 9) == expected
    for changes, problem in [({"act": "qy"}, "No mention matches"), ({"share": 101}, "share")]:
        with pytest.raises(InputError, match=problem):
            change_plan(None, corpus, **changes)


def test_imported_labels_come_first_unless_they_count(db, member):
    corpus = make_corpus([talk("A: you first", labelled("B: you next", a="singular", b="plural"))])
    user, (bare, imported) = member(corpus, "annotator"), ids(corpus)
    assert queue.deal(user, corpus, 9) == [imported, bare]
    change_plan(None, corpus, imported="count")
    assert work(user, corpus) == [bare]
    make_corpus([talk("A: you later")])
    assert queue.deal(user, corpus, 9) == ids(corpus)[-1:]


def test_hidden_checks_are_dealt_at_their_rate_and_scored(corpus, team, member):
    lead, known = member(corpus, "owner"), ids(corpus)[-10:]
    give(lead, corpus, known[:5], "plural", adjudication=True)
    give(lead, corpus, known[5:], "plural")
    change_plan(None, corpus, checks=25, reference=corpus.annotators.get(user=lead))
    dealt = work(team[0], corpus, 12, "plural") + work(team[0], corpus, 4, "generic")
    assert len(set(dealt) & set(known)) == 4
    assert {frozenset(item) for item in items(team[0], corpus, dealt)["items"]} == {
        frozenset(("id", "conversation", "position"))
    }
    checks = progress.people(lead, corpus)[0].checks
    assert (checks.right, checks.of) == (3, 4)
    assert [person.checks for person in progress.people(team[0], corpus)] == [None]


def test_least_certain_first_and_suggestions_are_off_until_asked_for(corpus, team):
    guesses = corpus.prediction_sets.create(purpose="queue", task="two-way")
    predictions.fill(guesses, ((pk, "generic", 1 - n / 100) for n, pk in enumerate(ids(corpus))))
    predictions.reveal(guesses)
    first = queue.deal(team[0], corpus, 1)
    assert first == ids(corpus)[:1]
    assert "suggestion" not in items(team[0], corpus, first)["items"][0]
    change_plan(None, corpus, order="uncertain", suggestions=True)
    assert queue.deal(team[0], corpus, 3) == ids(corpus)[:-4:-1]
    assert items(team[0], corpus, first)["items"][0]["suggestion"] == {"label": "generic", "probability": 1}
