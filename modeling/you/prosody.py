"""Section 6 of the paper: mean pitch, mean intensity and duration, measured by Praat."""

import math
from importlib.util import find_spec
from typing import TYPE_CHECKING

from modeling.dialogue import Prosody, Turn
from modeling.you.timing import Times, mention_times, utterance_times

if TYPE_CHECKING:
    from soundfile import SoundFile

MISSING = "Prosody needs Praat, which is an extra: pip install 'deixis[prosody]'."
PADDING = 0.1  # seconds, so that Praat's analysis windows reach the utterance's edges
LONGEST = 300  # seconds; a longer "utterance" has a wrong time


def available() -> bool:
    return find_spec("parselmouth") is not None


def measure(recording: SoundFile, turn: Turn) -> list[Prosody | None]:
    """For each mention of the turn; None where it has no times within the recording, which is mono."""
    import parselmouth
    from parselmouth.praat import call

    rate, whole = recording.samplerate, utterance_times(turn)
    length = recording.frames / rate
    if not whole or whole[1] > length or whole[1] - whole[0] > LONGEST or length < 2 * PADDING:
        return [None] * len(turn.mentions)
    first = recording.seek(round(max(0, whole[0] - PADDING) * rate))
    samples = recording.read(round((whole[1] + PADDING) * rate) - first)
    sound = parselmouth.Sound(samples, rate, start_time=first / rate)
    pitch, intensity = sound.to_pitch(), sound.to_intensity()

    def means(times: Times | None) -> tuple[float | None, float | None, float | None]:
        if not times:
            return None, None, None
        hertz, decibels = (
            call(pitch, "Get mean", *times, "Hertz"),
            call(intensity, "Get mean", *times, "energy"),
        )
        # Praat gives NaN for the pitch of a voiceless stretch, and -300 dB for digital silence.
        return (
            None if math.isnan(hertz) else hertz,
            decibels if decibels > 0 else None,
            1000 * (times[1] - times[0]),
        )

    of_utterance = means(whole)
    return [Prosody(*means(mention_times(turn, mention)), *of_utterance) for mention in turn.mentions]
