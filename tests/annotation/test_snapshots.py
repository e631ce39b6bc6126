import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation import snapshots
from annotation.models import Snapshot
from modeling.errors import InputError
from tests.corpora import labelled, make_corpus, talk

pytestmark = pytest.mark.django_db


@pytest.fixture
def corpus():
    gold = talk(labelled("A: can you\u2028help 🙂?", annotator1="singular"), "B: yes", id="one", split="test")
    return make_corpus([gold, talk("A: thank you", "B: fine", id="two", group="day")])


def golds(snapshot):
    return [m.gold for c in snapshots.load(snapshot) for turn in c.turns for m in turn.mentions]


def test_a_text_snapshot_has_every_conversation_and_no_labels(corpus):
    snapshot = snapshots.take(corpus, labelled=False)
    one, two = snapshots.load(snapshot)
    assert (one.id, one.split, two.split, two.group) == ("one", "test", None, "day")
    assert [(turn.role, turn.text) for turn in one.turns] == [
        ("poster", "can you\u2028help 🙂?"),
        ("responder", "yes"),
    ]
    assert (snapshot.conversation_count, snapshot.utterance_count, golds(snapshot)) == (2, 4, [])


def test_a_labelled_snapshot_has_only_conversations_with_gold(corpus):
    snapshot = snapshots.take(corpus, labelled=True)
    assert (snapshot.conversation_count, snapshot.gold_count, golds(snapshot)) == (1, 1, ["singular"])


@pytest.mark.parametrize("with_labels", [False, True])
def test_an_unchanged_corpus_reuses_its_snapshot(corpus, with_labels):
    assert snapshots.take(corpus, with_labels) == snapshots.take(corpus, with_labels)
    assert Snapshot.objects.count() == 1


def test_new_gold_leaves_old_snapshots_as_they_were(corpus):
    text, gold = snapshots.take(corpus, False), snapshots.take(corpus, True)
    corpus.mentions.update(gold="generic")
    assert snapshots.take(corpus, False) == text
    assert golds(snapshots.take(corpus, True)) == ["generic", "generic"]
    assert golds(gold) == ["singular"]


def test_a_new_split_or_import_makes_a_new_snapshot(corpus):
    first = snapshots.take(corpus, False)
    corpus.conversations.update(split="dev")
    second = snapshots.take(corpus, False)
    make_corpus([talk("A: more", id="three")])
    found = [snapshots.load(each) for each in (first, second, snapshots.take(corpus, False))]
    assert [[c.split for c in each] for each in found] == [
        ["test", None],
        ["dev", "dev"],
        ["dev", "dev", None],
    ]


def test_a_damaged_file_is_refused_and_mended_by_the_next_snapshot(corpus):
    snapshot = snapshots.take(corpus, False)
    default_storage.delete(snapshot.file)
    default_storage.save(snapshot.file, ContentFile(snapshots.HEADER))
    with pytest.raises(InputError, match="missing or damaged"):
        snapshots.load(snapshot)
    mended = snapshots.take(corpus, False)
    assert (mended.pk, len(snapshots.load(mended))) == (snapshot.pk, 2)
    assert not default_storage.exists(snapshot.file)
