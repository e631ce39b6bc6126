"""Attaching audio files to conversations, and measuring the prosody of their mentions."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, NamedTuple

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage

from annotation import stored
from annotation.audio import folder_of
from annotation.models import Conversation, Corpus, Mention, Recording
from modeling.errors import InputError
from modeling.you import prosody
from modeling.you.timing import utterance_times

LONGEST_HOURS = 24
LOWEST_RATE, HIGHEST_RATE = 4_000, 384_000


class Attachment(NamedTuple):
    """A stored file and its measurements, which `attach` makes visible."""

    recording: Recording
    mentions: list[Mention]


def match(corpus: Corpus, names: Sequence[str], key: str = "") -> list[int]:
    """Each file's conversation: the one with this `key`, or else the one that the file is named after."""
    if not names or (key and len(names) > 1):
        raise InputError("Give one audio file for a conversation, or files named after their conversations.")
    matched: list[int] = []
    for name in names:
        parts = name.split(".")  # ES2002a.Mix-Headset.wav belongs to ES2002a
        keys = [key] if key else [".".join(parts[:end]) for end in range(len(parts), 0, -1)]
        lookups = [{lookup: each} for lookup in ("key", "key__iexact") for each in keys]
        found = next(
            filter(None, (corpus.conversations.filter(**lookup).first() for lookup in lookups)), None
        )
        if not found:
            hint = "" if key else f" Name {name} after one, or say which it belongs to."
            raise InputError(f"“{corpus.name}” has no conversation “{keys[-1]}”.{hint}")
        if found.pk in matched:
            raise InputError(f"More than one file belongs to “{found.key}”. Mix them into one recording.")
        matched.append(found.pk)
    return matched


def prepare(conversation: Conversation, path: Path, name: str, prefix: str) -> Attachment:
    """Store the audio under a name that begins with `prefix`, and measure it."""
    import soundfile

    corpus = conversation.corpus
    (talk,) = stored.conversations(corpus, corpus.conversations.filter(pk=conversation.pk))
    starts = [times[0] for times in map(utterance_times, talk.turns) if times]
    if not starts:
        raise InputError(f"“{conversation.key}” has no times, so its utterances cannot be found in audio.")
    mentions = []
    with tempfile.TemporaryFile() as draft:
        _convert(path, name, draft)
        draft.seek(0)
        with soundfile.SoundFile(draft) as sound:
            seconds = sound.frames / sound.samplerate
            if seconds <= min(starts):
                raise InputError(
                    f"{name} ends after {seconds:.1f} s, before anyone speaks in “{conversation.key}”."
                )
            for turn in talk.turns if prosody.available() else ():
                measures = prosody.measure(sound, turn) if turn.mentions else []
                for mention, measured in zip(turn.mentions, measures, strict=True):
                    if measured:
                        mentions.append(Mention(pk=mention.id, prosody=msgspec.to_builtins(measured)))
        draft.seek(0)
        file = default_storage.save(f"{folder_of(corpus.pk)}/{prefix}{conversation.pk}.flac", File(draft))
    recording = Recording(
        conversation=conversation, name=name, file=file, seconds=seconds, measured=len(mentions)
    )
    return Attachment(recording, mentions)


def attach(attachment: Attachment) -> list[str]:
    """Call in a transaction. Returns the file of the recording that this replaces, if there was one."""
    conversation = attachment.recording.conversation
    earlier = Recording.objects.filter(conversation=conversation)
    replaced = list(earlier.values_list("file", flat=True))
    earlier.delete()
    attachment.recording.save()
    Mention._base_manager.filter(conversation=conversation).update(prosody=None)
    Mention._base_manager.bulk_update(attachment.mentions, ["prosody"], batch_size=200)
    return replaced


def _convert(path: Path, name: str, target: IO[bytes]) -> None:
    """To mono FLAC, in which an utterance can be sought without decoding all before it."""
    import soundfile

    try:
        with soundfile.SoundFile(path) as source:
            rate = source.samplerate
            if not source.frames or source.frames > LONGEST_HOURS * 3600 * rate:
                raise InputError(f"{name} must hold some sound, and at most {LONGEST_HOURS} hours of it.")
            if not LOWEST_RATE <= rate <= HIGHEST_RATE:
                raise InputError(
                    f"{name} has {rate:,} samples a second, not {LOWEST_RATE:,} to {HIGHEST_RATE:,}."
                )
            with soundfile.SoundFile(target, "w", rate, 1, "PCM_16", format="FLAC") as flac:
                for block in source.blocks(2**18, dtype="float32", always_2d=True):
                    flac.write(block.mean(axis=1).clip(-1, 1))
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"{name} cannot be read as audio. {error.error_string} Give WAV, FLAC, Ogg or MP3."
        ) from None
