import json
from datetime import UTC, datetime

import pytest

from annotation import exporting
from annotation.formats import exchange
from annotation.formats.archives import sources_at
from annotation.importing import importer, leftovers, locks
from annotation.importing.importer import import_conversations, import_files
from annotation.models import Annotator, Batch, Conversation, Corpus, Label, Mention, Utterance
from modeling import dialogue
from modeling.errors import InputError
from tests.corpora import labelled, make_corpus, talk

pytestmark = pytest.mark.django_db

NOTHING = {"conversations": 0, "utterances": 0, "mentions": 0, "labels": 0}


def chats(count, prefix="c", **senses):
    return [
        talk(labelled(f"A: can you see {n}?", **senses), "B: yes", id=f"{prefix}{n}") for n in range(count)
    ]


def exported(corpus, actor=None):
    return b"".join(exchange.write(exporting.conversations(actor, corpus)))


def stored_rows():
    models = Corpus, Batch, Conversation, Utterance, Mention, Label, Annotator
    return [model._base_manager.count() for model in models]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(importer, "CHUNK", 10)


def test_counts_roles_and_gold():
    first = talk(labelled("B: are you sure?", a1="singular", a2="singular"), "A: yes", "B: 😀 you’re kind")
    report = import_conversations(
        None, "talk", [first, talk(labelled("A: you never know", a1="generic", a2="plural"))]
    )
    assert report.added == {"conversations": 2, "utterances": 4, "mentions": 3, "labels": 4}
    assert [*Utterance.objects.order_by("pk").values_list("role", flat=True)][:3] == [
        "poster",
        "responder",
        "poster",
    ]
    spans = Mention.objects.order_by("pk").values_list("start", "end", "gold")
    assert list(spans) == [(4, 7, "singular"), (2, 8, ""), (0, 3, "")]


def test_the_same_input_twice_adds_nothing():
    make_corpus(chats(7, a1="generic"))
    report = import_conversations(None, "talk", chats(7, a1="generic"))
    assert report.added == NOTHING
    assert report.skipped == {"The corpus has this conversation already": 7}


def test_new_labels_reach_stored_conversations_and_change_gold():
    make_corpus(chats(3, a1="generic"))
    report = import_conversations(None, "talk", chats(2, a1="generic", a2="plural"))
    assert report.added == NOTHING | {"labels": 2}
    assert list(Mention.objects.order_by("pk").values_list("gold", flat=True)) == ["", "", "generic"]


def test_other_text_under_a_known_id_is_reported_and_not_stored():
    report = import_conversations(None, "talk", [talk("A: one", id="c"), talk("A: two", id="c")])
    assert [skip.detail for skip in report.skips if "other text" in skip.reason] == ["c"]
    assert [utterance.text for utterance in Utterance.objects.all()] == ["one"]


@pytest.mark.parametrize("stop", [InputError("bad line"), KeyboardInterrupt()])
@pytest.mark.parametrize("name", ["talk", "new"])
def test_an_import_is_hidden_until_it_ends_and_leaves_nothing_if_it_fails(name, stop):
    corpus = make_corpus(chats(2, a1="generic"))
    rows, before = stored_rows(), exported(corpus)

    def failing():
        yield from chats(9, a2="plural")
        assert Conversation._base_manager.count() > 2
        assert (Corpus.objects.count(), Mention.objects.count(), Label.objects.count()) == (1, 2, 2)
        assert exported(corpus) == before
        raise stop

    with pytest.raises(type(stop)):
        import_conversations(None, name, failing())
    assert (stored_rows(), exported(corpus)) == (rows, before)


def test_what_a_killed_import_left_is_cleared_by_the_next(monkeypatch):
    def dying():
        yield from chats(9, a1="generic")
        monkeypatch.setattr(leftovers, "clear", lambda *_: None)
        raise SystemExit

    with pytest.raises(SystemExit):
        import_conversations(None, "talk", dying())
    monkeypatch.undo()
    assert Utterance.objects.exists()
    assert import_conversations(None, "talk", chats(3)).conversations == 3
    assert stored_rows() == [1, 1, 3, 6, 3, 0, 0]


def test_a_lock_is_free_again_after_use():
    for _ in range(2):
        with locks.try_lock("talk") as held:
            assert held


def test_export_import_export_is_identical_and_keeps_history(tmp_path):
    time = datetime(2024, 5, 1, 12, 0, 0, 123456, tzinfo=UTC)
    labels = (
        dialogue.Label(0, 3, "a1", "generic", unsure=True, note="tab\there \\N", time=time),
        dialogue.Label(0, 3, "a1", None),
        dialogue.Label(0, 3, "model", "plural", by_model=True, assisted=True),
        dialogue.Label(0, 3, "lead", "singular", adjudication=True),
    )
    mentions = (dialogue.Mention(0, 3, marker=True, prosody=dialogue.Prosody(word_pitch=120.5)),)
    words = (dialogue.Word(0, 3, "PRP", 1.0, 1.25),)
    turn = dialogue.Turn(
        "A",
        "you go\r\n\\x\u2028",
        "chair",
        "sd",
        "sd^e",
        "B",
        1.0,
        2.5,
        "noon",
        words,
        mentions,
        labels,
        ("no",),
    )
    first = exported(
        make_corpus([talk(turn, "B: ", id="é/1", split="dev", group="g", tagset="swda", spoken=True)])
    )
    (tmp_path / "out.jsonl").write_bytes(first)
    report = import_files(None, "copy", sources_at([tmp_path / "out.jsonl"]))
    assert exported(Corpus.objects.get(pk=report.corpus)) == first
    written = json.loads(first)["turns"][0]
    assert written["text"] == "you go\r\n\\x\u2028"
    assert [label["label"] for label in written["labels"]] == ["generic", None, "plural", "singular"]
    assert written["labels"][2]["by_model"]
    assert written["mentions"] == [
        {"start": 0, "end": 3, "marker": True, "gold": "singular", "prosody": {"word_pitch": 120.5}}
    ]
    assert import_files(None, "talk", sources_at([tmp_path / "out.jsonl"])).added == NOTHING


def test_a_file_never_adds_labels_in_the_name_of_an_account(member):
    corpus = make_corpus(chats(1))
    Annotator.objects.create(corpus=corpus, name="annotator", user=member(corpus, "annotator"))
    for _ in range(2):
        import_conversations(None, "talk", chats(1, annotator="generic"))
    assert [(label.annotator.name, label.annotator.user) for label in Label.objects.all()] == [
        ("annotator (imported)", None)
    ]


def test_only_an_owner_adds_to_a_corpus_and_whoever_makes_one_owns_it(member):
    user = member(make_corpus(chats(1)), "annotator")
    with pytest.raises(InputError, match="taken"):
        import_conversations(user, "talk", chats(2))
    report = import_conversations(user, "mine", chats(2))
    assert user.memberships.get(corpus=report.corpus).role == "owner"


def test_ami_has_its_published_label_counts(real_data):
    report = import_files(None, "ami", sources_at([real_data / "ami"]))
    assert (report.conversations, report.labels) == (41, 1471)
    counts = [
        Mention.objects.filter(gold=sense).count() for sense in ("generic", "singular", "plural", "discourse")
    ]
    assert counts == [673, 454, 248, 96]
