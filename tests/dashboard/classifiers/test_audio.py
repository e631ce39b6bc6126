import io

import numpy as np
import pytest
import soundfile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation import audio
from annotation.models import Recording
from modeling.you import prosody
from tests.corpora import make_corpus, talk
from tests.jobs import run_queued
from tests.runs import train
from tests.senses import RATE, meetings, tone, voiced, wav
from worker.storage import files_in


def upload(client, corpus, files, **fields):
    files = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return client.post(reverse("api:recordings", args=[corpus.pk]), {"files": files, **fields})


@pytest.fixture(autouse=True)
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


def test_from_audio_files_to_tables_4_and_5(corpus, command, tmp_path):
    for meeting in meetings():
        (tmp_path / f"{meeting.id.upper()}.Mix.wav").write_bytes(voiced(meeting))
    assert command("audio", "meetings", *tmp_path.glob("*.wav"), "--json")["measured"] == 48
    report = command("report", "meetings", "--json")
    assert report["prosodic"]["rows"][1]["figures"]["accuracy"]["value"] == 47 / 48
    pitch = report["contrasts"][0]
    assert (pitch["referential"], pitch["generic"]) == pytest.approx((202, 125), abs=2)
    assert train(corpus, "svm", features="Prosodic").evaluation.figures["accuracy"].value == 47 / 48


def test_an_annotator_can_play_an_utterance(admin_client, client, member, corpus):
    stereo = np.column_stack([np.concatenate([tone(100, 2), tone(300, 2)])] * 2)
    upload(admin_client, corpus, {"any.wav": wav(stereo)}, conversation="m0-0")
    run_queued()
    utterances = list(
        corpus.conversations.get(key="m0-0").utterances.order_by("position").values_list("pk", flat=True)
    )
    urls = audio.clip_urls(corpus.pk, utterances)
    assert sorted(urls) == [utterances[0], utterances[2]]  # the others have no times, or come after the end
    user = member(corpus, "annotator")
    client.force_login(user)
    samples, rate = soundfile.read(io.BytesIO(client.get(urls[utterances[2]], HTTP_ACCEPT="audio/*").content))
    assert len(samples) / rate == pytest.approx(0.9 + 2 * audio.MARGIN)
    assert np.abs(np.fft.rfft(samples, RATE)).argmax() == 300
    user.memberships.all().delete()
    assert client.get(urls[utterances[2]]).status_code == 404


def test_replacing_and_removing_leave_no_file_or_prosody(admin_client, corpus):
    for seconds in (16, 2):
        upload(admin_client, corpus, {"m0-0.wav": wav(tone(100, seconds))})
        run_queued()
    recording = Recording.objects.get()
    assert (list(files_in("")), corpus.mentions.filter(prosody__isnull=False).count()) == (
        [recording.file],
        1,
    )
    assert "1 of 8" in admin_client.get(reverse("recordings", args=[corpus.pk])).text
    admin_client.post(reverse("recording-delete", args=[corpus.pk, recording.pk]))
    assert (list(files_in("")), corpus.mentions.filter(prosody__isnull=False).count()) == ([], 0)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"no sound", "cannot be read as audio"), (wav([]), "must hold some sound")]
)
def test_one_bad_file_attaches_nothing(admin_client, corpus, content, cause):
    upload(admin_client, corpus, {"m0-0.wav": wav(tone(100)), "m0-1.wav": content})
    (job,) = run_queued()
    assert f"m0-1.wav {cause}" in job.error
    assert (Recording.objects.count(), list(files_in(""))) == (0, [])


def test_audio_must_belong_to_a_conversation_with_times(admin_client, db):
    corpus, sound = make_corpus([talk("A: did you?", id="chat")]), wav(tone(100))
    assert "no conversation" in upload(admin_client, corpus, {"other.wav": sound}).text
    assert (
        "More than one file" in upload(admin_client, corpus, {"chat.a.wav": sound, "chat.b.wav": sound}).text
    )
    upload(admin_client, corpus, {"chat.wav": sound})
    assert "has no times" in run_queued()[0].error


def test_without_praat_audio_still_plays(admin_client, corpus, monkeypatch):
    monkeypatch.setattr(prosody, "available", lambda: False)
    upload(admin_client, corpus, {"m0-0.wav": wav(tone(100))})
    assert "deixis[prosody]" in run_queued()[0].result["summary"]
    assert Recording.objects.get().measured == 0
