"""The pages and API of a corpus, and the way in by upload."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation import gold
from annotation.models import Annotator, Corpus, Label
from tests.corpora import labelled, make_corpus, talk
from tests.jobs import run_queued
from worker import storage

pytestmark = pytest.mark.django_db

LINE = (
    b'{"id": "c1", "turns": [{"speaker": "A", "text": "can you send it?"}, {"speaker": "B", "text": "ok"}]}\n'
)


@pytest.fixture
def corpus():
    opening = labelled("<i>A: 😀 <b>can</b> you help?", source1="plural", source2="plural")
    return make_corpus([talk(opening, "B: yes", id="<c1>", split="dev"), talk("A: bye", id="c2")])


def test_a_conversation_shows_roles_and_mentions_and_keeps_markup_as_text(admin_client, corpus):
    first = corpus.conversations.order_by("pk").first()
    html = admin_client.get(reverse("conversation", args=[corpus.pk, first.pk])).text
    assert "😀 &lt;b&gt;can&lt;/b&gt; <a" in html
    assert "<mark>you</mark>" in html
    assert "&lt;i&gt;A <small>poster</small>" in html
    assert "<c1>" not in html


def test_the_list_is_filtered(admin_client, corpus):
    html = admin_client.get(reverse("conversations", args=[corpus.pk]), {"split": "dev"}).text
    assert ("&lt;c1&gt;" in html, ">c2<" in html) == (True, False)
    found = admin_client.get(f"/api/v1/corpora/{corpus.pk}/conversations/", {"split": "none"}).json()
    assert [row["key"] for row in found["results"]] == ["c2"]


def test_an_annotator_sees_their_own_labels_and_no_others(client, admin_client, corpus, member):
    user, mention = member(corpus, "annotator"), corpus.mentions.get()
    own = Annotator.objects.create(corpus=corpus, name="annotator", user=user)
    Label.objects.create(mention=mention, annotator=own, sense="reported")
    Label.objects.create(
        mention=mention, annotator=corpus.annotators.first(), sense="plural", adjudication=True
    )
    gold.refresh([mention.pk])
    client.force_login(user)
    pages = f"/corpora/{corpus.pk}/"
    api = f"/api/v1{pages}"
    one = f"conversations/{mention.conversation_id}/"

    def body(client, url):
        return client.get(url).getvalue().decode()

    for url in pages + one, api + one, api, f"{api}export/", f"{pages}export/jsonl/":
        assert "reported" in body(client, url)
        assert "plural" not in body(client, url)
        assert "plural" in body(admin_client, url)
    for url in pages, f"{pages}data/":
        assert "source1" not in body(client, url)
    assert "source1" in body(admin_client, pages)


def test_upload_preview_job_and_report(admin_client):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("talk/a.jsonl", LINE)
        files.writestr("talk/photo.png", b"\x89PNG\0\0\x81")
    preview = admin_client.post("/import/", {"files": SimpleUploadedFile("talk.zip", archive.getvalue())}).url
    assert "can <mark>you</mark> send it?" in admin_client.get(preview).text
    assert not Corpus._base_manager.exists()
    admin_client.post(preview, {"name": "mine", "start": ""})
    (job,) = run_queued()
    assert (job.state, job.result["utterances"], job.corpus.name) == ("succeeded", 2, "mine")
    assert (
        "talk/photo.png"
        in admin_client.get(reverse("import-report", args=[job.corpus_id, job.result["batch"]])).text
    )
    assert not list(storage.files_in(job.upload))


def test_a_bad_line_fails_the_job_with_its_place_and_leaves_no_corpus(admin_client):
    file = SimpleUploadedFile("talk.jsonl", LINE + b"\n{oops}\n")
    assert admin_client.post("/api/v1/corpora/", {"name": "talk", "files": file}).status_code == 202
    (job,) = run_queued()
    assert job.error.startswith("talk.jsonl, line 3: This is not valid JSON")
    assert not Corpus._base_manager.exists()


def test_the_api_previews_and_adds_to_a_corpus(admin_client, client, corpus, member):
    seen = admin_client.post("/api/v1/uploads/", {"files": SimpleUploadedFile("a.jsonl", LINE)}).json()
    assert seen["conversations"][0]["turns"][0]["role"] == "poster"
    url = f"/api/v1/corpora/{corpus.pk}/imports/"
    client.force_login(member(corpus, "viewer"))
    assert client.post(url, {"upload": seen["upload"]}).status_code == 403
    assert client.post("/api/v1/corpora/", {"name": "x", "upload": seen["upload"]}).status_code == 404
    assert admin_client.post(url, {"upload": seen["upload"]}).status_code == 202
    run_queued()
    assert admin_client.get(url).json()["results"][0]["sources"] == ["a.jsonl"]
    assert admin_client.get("/api/v1/corpora/").json()["results"][0]["conversations"] == 3


def test_the_commands(tmp_path, capsys):
    (tmp_path / "in.jsonl").write_bytes(LINE)
    call_command("import", tmp_path / "in.jsonl", "--preview")
    assert "Format: Exchange format" in capsys.readouterr().out
    call_command("import", tmp_path / "in.jsonl", "--corpus", "talk", "--json")
    assert json.loads(capsys.readouterr().out) == {
        "conversations": 1,
        "utterances": 2,
        "mentions": 1,
        "labels": 0,
    }
    call_command("export", "talk")
    assert json.loads(capsys.readouterr().out)["turns"][0]["mentions"] == [{"start": 4, "end": 7}]
    with pytest.raises(CommandError, match="no file or folder"):
        call_command("import", tmp_path / "missing", "--corpus", "talk")
