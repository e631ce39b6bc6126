"""Made-up talk whose senses can be learnt, and audio to go with it."""

import io
import random

import numpy as np
import soundfile

from modeling.dialogue import Conversation, Label, Turn, Word
from modeling.you.forms import find_mentions

THINGS = ["plan", "chart", "draft", "budget", "slide", "sketch", "report", "button", "case", "logo"]
LINES = {
    "singular": ("el.inf", "did you see the {} ?"),
    "plural": ("el.inf", "have you guys read the {} ?"),
    "generic": ("inf", "if you drop a {} it breaks"),
}
RATE = 8000


def said(text, gold=None, speaker="A", act="", **fields):
    """A turn whose every mention has this gold, and a label that says so."""
    mentions = find_mentions(text, spoken=False)
    for mention in mentions:
        mention.gold = gold
    labels = tuple(Label(m.start, m.end, "annotator1", gold) for m in mentions if gold)
    return Turn(speaker, text, act=act, mentions=mentions, labels=labels, **fields)


def meetings(count=6, size=8, seed=0, gold=True, acts=True, **fields):
    """Two meetings a team. Turn i lasts from second i to i + 0.9, and its "you" from i + 0.2 to i + 0.5."""
    pick = random.Random(seed)
    made = []
    for number in range(count):
        turns = []
        for sense in pick.sample(["generic", "singular", "generic", "plural"] * size, 4 * size)[:size]:
            act, line = LINES[sense]
            text, at = line.format(pick.choice(THINGS)), len(turns)
            words = (Word(text.index("you"), text.index("you") + 3, "", at + 0.2, at + 0.5),)
            times = {"start_time": at, "end_time": at + 0.9, "words": words}
            turns.append(said(text, sense if gold else None, pick.choice("AB"), act * acts, **times))
            turns.append(said(f"about {pick.choice(THINGS)} {seed} {number}", speaker="C", act="ass" * acts))
        about = {"id": f"m{seed}-{number}", "group": f"team{number // 2}", "tagset": "ami" * acts} | fields
        made.append(Conversation(turns=turns, spoken=True, **about))
    return made


def mentions_of(conversations):
    return [m for conversation in conversations for turn in conversation.turns for m in turn.mentions]


def tone(hertz, seconds=1.0, amplitude=0.1):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


def wav(samples):
    output = io.BytesIO()
    soundfile.write(output, samples, RATE, format="WAV")
    return output.getvalue()


def voiced(conversation):
    """A WAV file in which generic turns are hummed near 120 Hz and the others near 200 Hz."""
    pitches = [(120 if "if you" in turn.text else 200) + at % 5 for at, turn in enumerate(conversation.turns)]
    return wav(np.concatenate([tone(pitch) for pitch in pitches]))
