"""Search, exports, splits, fetching and deletion."""

import csv
import dataclasses
import io
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from python_calamine import CalamineWorkbook

from annotation import mention_table, predictions, publishers, search, splits
from annotation.browsing import Sight
from annotation.models import Annotator, Conversation, Corpus, Label, Mention, Utterance
from annotation.search import Filters
from modeling.errors import InputError
from tests.corpora import labelled, make_corpus, talk
from tests.jobs import run_queued

pytestmark = pytest.mark.django_db


@pytest.fixture
def corpus():
    make_corpus([talk("A: can you reboot elsewhere")], "before")
    first = talk(
        labelled("A: Can you reboot /dev/sda?", a1="singular", a2="singular"),
        "B: rebooting the café :)",
        labelled("A: =1+1 \x07 you’re _x0041_ never sure", a1="generic", a2="plural"),
        id="c1",
        split="train",
    )
    first.turns[0].act = "qy"
    make_corpus([first])
    make_corpus([talk("A: can you reboot in between")], "between")
    return make_corpus([talk("B: slow, you know, to reboot", id="c2", split="test")])


def found(client, corpus, what, **query):
    page = client.get(f"/corpora/{corpus.pk}/mentions/{'utterances/' * (what == 'utterances')}", query)
    answer = client.get(f"/api/v1/corpora/{corpus.pk}/{what}/", query).json()
    assert len(page.context["rows"]) == answer["count"]
    return " ".join(row["text"].split()[0] for row in answer["results"])


def test_words_phrases_and_beginnings(admin_client, corpus):
    cases = {
        "REBOOT": "Can slow,", "reboot*": "Can rebooting slow,", "reboot can": "Can", '"reboot can"': "",
        '"you reboot"': "Can", "sda": "Can", "you're": "=1+1", "café": "rebooting", ":)": "rebooting",
        "reboot OR never": "", "NEAR(a b) text: ^ - \" ' \\ & |": "", "": "Can rebooting =1+1 slow,",
    }  # fmt: skip
    assert {words: found(admin_client, corpus, "utterances", q=words) for words in cases} == cases


def test_mention_filters(admin_client, corpus):
    chosen = corpus.prediction_sets.create(title="svm", task="two-way", purpose="applied")
    ids = corpus.mentions.order_by("pk").values_list("pk", flat=True)
    predictions.fill(chosen, zip(ids, ["referential", "generic", "generic"], [0.9, 0.95, 0.6], strict=True))
    predictions.reveal(chosen)
    cases = [
        ({"q": "reboot"}, "Can slow,"),
        ({"q": "reboot", "speaker": "B", "role": "poster", "split": "test", "predicted": "generic"}, "slow,"),
        ({"act": "qy"}, "Can"),
        ({"gold": "singular"}, "Can"),
        ({"gold": "disputed"}, "=1+1"),
        ({"gold": "unlabelled"}, "slow,"),
        ({"annotator": "a2", "label": "plural"}, "=1+1"),
        ({"annotator": "a1", "label": "plural"}, ""),
        ({"marker": "false"}, "Can =1+1"),
        ({"predicted": "generic", "min_confidence": 0.9}, "=1+1"),
    ]
    assert [(query, found(admin_client, corpus, "mentions", **query)) for query, _ in cases] == cases
    assert admin_client.get(f"/api/v1/corpora/{corpus.pk}/mentions/", {"gold": "dual"}).status_code == 400


def test_a_long_count_is_cut_short_and_says_so(admin_client, corpus, monkeypatch):
    monkeypatch.setattr(search, "COUNTED", 2)
    url = f"/api/v1/corpora/{corpus.pk}/utterances/?page_size=1"
    answers = [admin_client.get(url + more).json() for more in ("", "&page=4", "&count=all")]
    assert [(answer["count"], answer["count_is_exact"]) for answer in answers] == [
        (2, False),
        (4, True),
        (4, True),
    ]


def test_search_and_exports_are_blind_for_an_annotator(client, corpus, member):
    client.force_login(member(corpus, "annotator"))
    assert (
        found(client, corpus, "mentions", annotator="a1")
        == found(client, corpus, "mentions", label="plural")
        == ""
    )
    for query in "gold=singular", "predicted=generic":
        assert client.get(f"/api/v1/corpora/{corpus.pk}/mentions/?{query}").status_code == 403
    for path in "mentions/", "utterances/", "export/?export=csv":
        assert b"singular" not in client.get(f"/api/v1/corpora/{corpus.pk}/{path}").getvalue()


def download(client, corpus, kind):
    return client.get(f"/corpora/{corpus.pk}/export/{kind}/").getvalue()


def upload(client, name, content):
    client.post("/api/v1/corpora/", {"name": name, "files": SimpleUploadedFile("file", content)})
    (job,) = run_queued()
    assert job.state == "succeeded", job.error
    return job


def test_no_cell_of_a_spreadsheet_is_a_formula(admin_client, corpus):
    rows = list(csv.DictReader(io.StringIO(download(admin_client, corpus, "csv").decode("utf-8-sig"))))
    assert (rows[1]["text"][:5], rows[1]["before"], rows[1]["mention"]) == (
        "'=1+1",
        "B: rebooting the café :)",
        "you’re",
    )
    assert [(row["gold"], row["label: a2"]) for row in rows] == [
        ("singular", "singular"),
        ("", "plural"),
        ("", ""),
    ]
    content = download(admin_client, corpus, "xlsx")
    header, _, row, _ = (
        CalamineWorkbook.from_filelike(io.BytesIO(content))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert row[header.index("text")] == "=1+1 \x07 you’re _x0041_ never sure"
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("kind", ["csv", "xlsx", "convokit"])
def test_an_export_can_be_imported_again(admin_client, corpus, kind):
    content = download(admin_client, corpus, kind)
    assert upload(admin_client, "talk", content).result["summary"] == "Added nothing."
    copy = upload(admin_client, "copy", content)
    assert (copy.result["mentions"], copy.result["labels"]) == (3, 4)
    if kind == "convokit":
        assert download(admin_client, copy.corpus, "jsonl") == download(admin_client, corpus, "jsonl")


def test_the_preview_takes_corrected_columns(admin_client):
    table = SimpleUploadedFile("a.csv", b"speaker,text,english\nA,hallo,hello you\n")
    preview = admin_client.post("/import/", {"files": table}).url
    assert "text (guessed)" in admin_client.get(preview).text
    assert "hello <mark>you</mark>" in admin_client.post(preview, {"column-text": "english"}).text
    admin_client.post(preview, {"column-text": "english", "column-speaker": "?", "name": "talk", "start": ""})
    run_queued()
    assert list(Utterance.objects.values_list("speaker", "text")) == [("A", "hello you")]


def test_splits_are_seeded_keep_groups_and_copies_together_and_can_be_undone(admin_client):
    chats = [
        talk(f"A: {n % 90}", id=str(n), group=str(n // 10), split="test" if n < 3 else "train")
        for n in range(100)
    ]
    corpus = make_corpus(chats)
    url = f"/api/v1/corpora/{corpus.pk}/splits/"
    supplied = admin_client.get(url).json()
    assert (
        supplied["duplicated"],
        supplied["divided_groups"],
        corpus.batches.get().report["duplicated"],
    ) == (3, 1, 3)
    assert "is the same as" in admin_client.get(f"/corpora/{corpus.pk}/data/splits/").text

    def split(**how):
        answer = admin_client.put(url, how, "application/json").json()
        return answer, list(corpus.conversations.order_by("pk").values_list("split", flat=True))

    answer, first = split(by="conversation", seed=1)
    assert answer["duplicated"] == 0
    assert [part["conversations"] for part in answer["parts"]] == pytest.approx([80, 10, 10], abs=2)
    assert split(by="conversation", seed=2)[1] != first == split(by="conversation", seed=1)[1]
    answer, _ = split(by="group", test=0.2)
    assert (answer["divided_groups"], [part["conversations"] for part in answer["parts"]]) == (
        0,
        [70, 10, 20],
    )
    assert split(by="supplied")[0] == supplied
    with pytest.raises(InputError, match="has 1"):
        splits.assign(None, make_corpus(chats[:1], "one"), "conversation")


def test_deleting_asks_first_and_leaves_other_corpora_whole(admin_client, corpus):
    url = f"/corpora/{corpus.pk}/data/delete/"
    assert "Labels, with their history" in admin_client.post(url, {"name": "other"}).text
    with pytest.raises(CommandError, match="--yes"):
        call_command("delete", "talk")
    admin_client.post(url, {"name": "talk"})
    assert admin_client.get(corpus.get_absolute_url()).status_code == 404
    assert [job.state for job in run_queued()] == ["succeeded"]
    left = [
        model._base_manager.count() for model in (Corpus, Conversation, Utterance, Mention, Label, Annotator)
    ]
    assert left == [2, 2, 2, 2, 0, 0]
    assert found(admin_client, Corpus.objects.get(name="between"), "utterances", q="reboot") == "can"


def test_fetching_from_a_publisher(admin_client, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "dialogs.zip", "w") as archive:
        archive.writestr("dialogs/3/1.tsv", "2010-01-02T03:04:00.000Z\tA\t\tcan you help\n")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            for name, file in ("ubuntu", "dialogs.zip"), ("ami", "missing.zip"):
                url = f"http://127.0.0.1:{server.server_port}/{file}"
                monkeypatch.setitem(
                    publishers.PUBLISHERS, name, dataclasses.replace(publishers.PUBLISHERS[name], url=url)
                )
            assert "CC BY 4.0" in admin_client.get("/import/").text
            admin_client.post("/import/fetch/", {"publisher": "ubuntu"})
            admin_client.post("/api/v1/publishers/", {"publisher": "ami"})
            assert admin_client.post("/import/fetch/", {"publisher": "other"}).status_code == 400
            fetched, failed = run_queued()
        finally:
            server.shutdown()
    assert (fetched.corpus.name, fetched.result["mentions"]) == ("ubuntu", 1)
    assert "could not be fetched (File not found)" in failed.error
    assert Corpus._base_manager.count() == 1


@pytest.mark.parametrize("text", ["", "can"])
def test_a_table_holds_each_mention_once_however_it_is_cut_into_chunks(db, text):
    corpus = make_corpus([talk(*(f"A: can you say {n} to your friend?" for n in range(130)))])
    _, *chunks = mention_table.Table(Sight(None, corpus), Filters(text=text)).rows()
    found = [(row[1], row[10]) for chunk in chunks for row in chunk]
    assert found == [(turn, word) for turn in range(1, 131) for word in ("you", "your")]
