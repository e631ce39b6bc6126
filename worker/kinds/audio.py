"""Attaching uploaded audio to conversations. All the files are attached, or none."""

from typing import TYPE_CHECKING

from django.core.files.storage import default_storage
from django.urls import reverse

from annotation import audio, recordings
from modeling.you import prosody
from worker import storage
from worker.kinds import Kind
from worker.models import Job

if TYPE_CHECKING:
    from worker.attempt import Attempt


def attach(attempt: Attempt) -> None:
    folder, files = storage.local_folder(attempt.job.upload), attempt.params["files"]
    attachments = []
    for number, (name, pk) in enumerate(files):
        attempt.progress(number / len(files), f"Measuring {name}")
        conversation = attempt.corpus.conversations.get(pk=pk)
        attachments.append(recordings.prepare(conversation, folder / str(number), name, _prefix(attempt.job)))
    measured = sum(len(attachment.mentions) for attachment in attachments)
    outcome = f"Mentions with prosody: {measured:,}." if prosody.available() else prosody.MISSING
    with attempt.commit() as result:
        replaced = [file for attachment in attachments for file in recordings.attach(attachment)]
        result.update(recordings=len(files), measured=measured, summary=f"The audio is attached. {outcome}")
    for file in replaced:
        default_storage.delete(file)


def _prefix(job: Job) -> str:
    return f"{job.pk}-"


def _clean_up(job: Job) -> None:
    audio.delete_files(job.params["corpus"], _prefix(job))


AUDIO = Kind("audio", "short", attach, _clean_up, lambda job: reverse("recordings", args=[job.corpus_id]))
