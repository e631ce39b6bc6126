"""ELAN. Speech is in the top-level tiers that name a participant, or in all of them where none does.

pympi-ling reads only from a path on disk and expands entities, so the XML is read here.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import NOT_A_SPEAKER, NOT_SPEECH, by_time
from modeling.dialogue import Conversation, Turn

_NUMBERING = re.compile(r"(?i)(?<![a-z])(ref|segnum)(?![a-z])")
_TRANSCRIPTION = re.compile(r"(?i)(?<![a-z])(tx|txt|text|orth\w*|transcri\w+|utt\w*)(?![a-z])")


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    root = file.xml()
    slots = [slot for slot in root.iter("TIME_SLOT") if slot.get("TIME_VALUE")]
    times = {slot.get("TIME_SLOT_ID"): int(slot.attrib["TIME_VALUE"]) / 1000 for slot in slots}
    turns = []
    for tier in _speech_tiers(root, reading):
        speaker = tier.get("PARTICIPANT") or _name(tier).rpartition("@")[2]
        below = _transcription_below(tier, root) if _NUMBERING.search(_name(tier)) else None
        for annotation in tier.iter("ALIGNABLE_ANNOTATION"):
            written = _value(annotation) if below is None else below.get(annotation.get("ANNOTATION_ID"), "")
            if text := " ".join(written.split()):
                start, end = (times.get(annotation.get(f"TIME_SLOT_REF{number}")) for number in (1, 2))
                turns.append(Turn(speaker, text, start_time=start, end_time=end))
    yield Conversation(id=reading.name_after(file), spoken=True, turns=by_time(turns))


def _speech_tiers(root: Element, reading: Reading) -> list[Element]:
    """A tier with a fixed vocabulary holds codes, such as gestures."""
    kinds = root.iterfind("LINGUISTIC_TYPE[@CONTROLLED_VOCABULARY_REF]")
    coded = {kind.get("LINGUISTIC_TYPE_ID", "") for kind in kinds}
    top = [tier for tier in root.iter("TIER") if len(tier) and not tier.get("PARENT_REF")]
    free = [one for one in top if one.get("LINGUISTIC_TYPE_REF") not in coded]
    free = [tier for tier in free if not NOT_SPEECH.search(_name(tier))]
    speech = [tier for tier in free if tier.get("PARTICIPANT")] or free
    for tier in top:
        if tier not in speech:
            reading.skip(NOT_A_SPEAKER, _name(tier))
    return speech


def _transcription_below(tier: Element, root: Element) -> dict[str | None, str] | None:
    """Field linguists number the utterances in the top tier (ref@A), and write them in one below (tx@A)."""
    children = [one for one in root.iter("TIER") if one.get("PARENT_REF") == _name(tier) and len(one)]
    children.sort(key=lambda child: not _TRANSCRIPTION.search(_name(child)))
    said: dict[str | None, str] = {}
    for annotation in children[0].iter("REF_ANNOTATION") if children else ():
        parent = annotation.get("ANNOTATION_REF")
        said[parent] = f"{said.get(parent, '')} {_value(annotation)}"
    return said or None


def _name(tier: Element) -> str:
    return tier.get("TIER_ID", "")


def _value(annotation: Element) -> str:
    return annotation.findtext("ANNOTATION_VALUE", "")


def _recognise(file: InputFile) -> bool:
    return file.opening.startswith("<") and "ANNOTATION_DOCUMENT" in file.opening[:2000]


ELAN = Format("elan", "ELAN", _recognise, _read)
