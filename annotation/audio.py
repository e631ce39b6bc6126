"""Playing utterances from a conversation's recording, and removing recordings."""

import io
from collections.abc import Sequence
from contextlib import suppress

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from annotation.access import Actor, Right, require
from annotation.models import Corpus, Mention, Recording, Utterance
from annotation.prepared import prepared
from annotation.stored import turn_of
from modeling.errors import InputError
from modeling.you.timing import utterance_times

MARGIN = 0.15  # seconds, since word times often clip the first and last sound
LONGEST_CLIP = 120


def folder_of(corpus_id: int) -> str:
    return f"recordings/{corpus_id}"


def recordings_of(corpus: Corpus) -> QuerySet[Recording]:
    recordings = Recording.objects.filter(conversation__corpus=corpus)
    return recordings.select_related("conversation").order_by("conversation_id")


def clip_urls(corpus_id: int, utterance_ids: Sequence[int]) -> dict[int, str]:
    """The address of a WAV file, for each of the utterances that can be played."""
    if not _any_recorded(list(utterance_ids)):
        return {}
    recorded = Utterance.objects.filter(pk__in=utterance_ids, conversation__recording__isnull=False)
    return {
        utterance.pk: reverse("api:clip", args=[corpus_id, utterance.pk])
        for utterance in recorded.select_related("conversation__recording")
        if _span(utterance)
    }


@prepared
def _any_recorded(utterances: list[int]) -> QuerySet:
    return Recording.objects.filter(conversation__utterances__in=utterances).values_list("pk")[:1]


def clip(utterance: Utterance) -> bytes:
    """The utterance as a WAV file. Its conversation has a recording."""
    import soundfile

    span = _span(utterance)
    if not span:
        raise InputError("The utterance has no times within its recording.")
    output = io.BytesIO()
    stored = utterance.conversation.recording.file
    with default_storage.open(stored) as file, soundfile.SoundFile(file) as sound:
        sound.seek(round(span[0] * sound.samplerate))
        samples = sound.read(round((span[1] - span[0]) * sound.samplerate), dtype="int16")
        soundfile.write(output, samples, sound.samplerate, format="WAV")
    return output.getvalue()


def _span(utterance: Utterance) -> tuple[float, float] | None:
    times = utterance_times(turn_of(utterance))
    if not times or times[0] >= utterance.conversation.recording.seconds:
        return None
    start = max(0.0, times[0] - MARGIN)
    return start, min(times[1] + MARGIN, start + LONGEST_CLIP)


def detach(actor: Actor, corpus: Corpus, recording: Recording) -> None:
    """Remove a recording, and the prosody that was measured from it."""
    require(actor, corpus, Right.MANAGE)
    with transaction.atomic():
        Mention.objects.filter(conversation=recording.conversation_id).update(prosody=None)
        recording.delete()
    default_storage.delete(recording.file)


def delete_files(corpus_id: int, prefix: str = "") -> None:
    """Delete the corpus's audio files that no recording names, or those of them that begin with `prefix`."""
    folder = folder_of(corpus_id)
    kept = Recording.objects.filter(conversation__corpus=corpus_id, conversation__corpus__visible=True)
    with suppress(FileNotFoundError):
        stored = {
            f"{folder}/{name}" for name in default_storage.listdir(folder)[1] if name.startswith(prefix)
        }
        for name in stored - set(kept.values_list("file", flat=True)):
            default_storage.delete(name)
