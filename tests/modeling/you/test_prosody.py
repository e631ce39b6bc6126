import io
import math

import numpy as np
import pytest
import soundfile
from msgspec.structs import replace

from annotation.formats.reader import read
from modeling.dialogue import Word
from modeling.you.prosody import measure
from tests.senses import said, tone, wav

TURN = said("did you go", start_time=1.0, end_time=2.5, words=(Word(4, 7, "", 1.6, 1.9),))


def measured(samples, turn=TURN):
    with soundfile.SoundFile(io.BytesIO(wav(samples))) as sound:
        return measure(sound, turn)[0]


@pytest.mark.parametrize("hertz", [90, 150, 310])
def test_tones_have_their_pitch_loudness_and_length(hertz):
    around = tone(200, 0.5, amplitude=0.02)
    found = measured(np.concatenate([tone(400), around, tone(hertz, 0.5, amplitude=0.2), around, tone(400)]))
    assert found.word_pitch == pytest.approx(hertz, abs=0.5)
    # A sine's mean square is half its amplitude squared, and 0 dB is 20 micropascals.
    assert found.word_intensity == pytest.approx(10 * math.log10(0.2**2 / 2 / 2e-5**2), abs=0.2)
    assert found.utterance_intensity == pytest.approx(10 * math.log10((0.04 + 0.0008) / 6 / 2e-5**2), abs=0.3)
    assert (found.word_duration, found.utterance_duration) == pytest.approx((300, 1500))


def test_what_cannot_be_measured_is_absent():
    silent = measured(tone(100, 3, amplitude=0))
    assert (silent.word_pitch, silent.word_intensity, silent.utterance_duration) == (None, None, 1500)
    untimed = measured(tone(100, 3), replace(TURN, words=()))
    assert (untimed.word_pitch, round(untimed.utterance_pitch)) == (None, 100)
    assert measured(tone(100, 2)) is None
    assert measured(tone(100, 3), said("you")) is None


def test_real_speech_matches_praat_on_the_whole_recording(real_data):
    import parselmouth
    from parselmouth.praat import call

    path = real_data / "ami-audio" / "ES2003b.wav"
    (meeting,) = read(*real_data.glob("ami/*/ES2003b.*"), *real_data.glob("ami/ontologies/*"))
    intensity = parselmouth.Sound(str(path)).to_intensity()
    with soundfile.SoundFile(path) as sound:
        found = [
            (turn, each) for turn in meeting.turns if turn.mentions for each in measure(sound, turn) if each
        ]
    assert found
    for turn, each in found:
        expected = call(intensity, "Get mean", turn.start_time, turn.end_time, "energy")
        assert each.utterance_intensity == pytest.approx(expected, abs=0.3)
        assert 75 < each.utterance_pitch < 400
