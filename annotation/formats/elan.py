"""ELAN. Speech is in the top-level tiers that name a participant, or in all of them where none does.

The ELAN libraries read only from a path, and expand entities, so the XML is read here.
"""

from collections.abc import Iterator

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import by_time
from modeling.dialogue import Conversation, Turn


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    root = file.xml()
    slots = [slot for slot in root.iter("TIME_SLOT") if slot.get("TIME_VALUE")]
    times = {slot.get("TIME_SLOT_ID"): int(slot.attrib["TIME_VALUE"]) / 1000 for slot in slots}
    tiers = [tier for tier in root.iter("TIER") if len(tier) and not tier.get("PARENT_REF")]
    named = any(tier.get("PARTICIPANT") for tier in tiers)
    turns = []
    for tier in tiers:
        if named and not tier.get("PARTICIPANT"):
            reading.skip("The tier is not a speaker's", tier.get("TIER_ID", ""))
            continue
        speaker = tier.get("PARTICIPANT") or tier.get("TIER_ID", "")
        for annotation in tier.iter("ALIGNABLE_ANNOTATION"):
            if text := " ".join(annotation.findtext("ANNOTATION_VALUE", "").split()):
                start, end = (times.get(annotation.get(f"TIME_SLOT_REF{number}")) for number in (1, 2))
                turns.append(Turn(speaker, text, start_time=start, end_time=end))
    yield Conversation(id=reading.name_after(file), spoken=True, turns=by_time(turns))


def _recognise(file: InputFile) -> bool:
    return file.opening.startswith("<") and "ANNOTATION_DOCUMENT" in file.opening[:2000]


ELAN = Format("elan", "ELAN", _recognise, _read)
