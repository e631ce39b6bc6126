"""Praat TextGrids, a tier a speaker. Files such as visit_doctor and visit_patient make one conversation."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from annotation.formats.base import Bundle, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import NOT_A_SPEAKER, NOT_SPEECH, by_time
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

_WORDS = re.compile(r"(?i)(?:^|[\s_-]+)words?$")
_TAGS = re.compile(r"</?[A-Za-z_]+/?>|^\s*(?:sp|sil)\s*$")
# In the long form each number has a name before it, and in the short form none.
_TIER_COUNT = re.compile(r"<exists>\s+(?:size ?= ?)?(\d{1,9})\s")
_ENTRY_COUNT = re.compile(r'"(?:Interval|Text)Tier"\s*\n(?:.+\n){3}\s*(?:\w+: size ?= ?)?(\d{1,9})\s')
_PAUSE = 0.5  # seconds between words that end an utterance

Opener = Callable[[], InputFile]


def _recognise(file: InputFile) -> bool:
    return "ooTextFile" in file.opening[:60] and "TextGrid" in file.opening[:120]


def _read(files: Mapping[str, Opener], reading: Reading) -> Iterator[Conversation]:
    together: dict[tuple[str, float], list[Opener]] = defaultdict(list)
    for opener in files.values():
        together[_recording(reading.enter(opener()))].append(opener)
    for (name, _), openers in together.items():
        parts = [(file := reading.enter(opener()), list(_turns(file, reading))) for opener in openers]
        if len({turns[0].speaker for _, turns in parts if turns}) < len(parts) > 1:
            # The tiers are all called the same, and the files' names tell who speaks.
            for own, turns in parts:
                for turn in turns:
                    turn.speaker = own.path.stem.removeprefix(PurePosixPath(name).stem).strip(" _.-")
        # One speaker's file by itself keeps its name, so that the other's can follow without a clash.
        named = InputFile(name, file.stream) if len(parts) > 1 else file
        merged = by_time(turn for _, turns in parts for turn in turns)
        yield Conversation(id=reading.name_after(named), spoken=True, turns=merged)


def _recording(file: InputFile) -> tuple[str, float]:
    """What the files of one recording share: their name without the speaker's, or its start and a length."""
    speakers, name = {turn.speaker for turn in _turns(file, Reading())}, file.path.name
    if len(speakers) != 1:
        return file.name, -1
    if (shared := re.sub(rf"(?i)[\s_.-]+{re.escape(speakers.pop())}(?=[\s_.-])", "", name)) != name:
        return str(file.path.with_name(shared)), 0
    shared = re.sub(r"(?<=.)[\s_-]+[^\W\d_]+(?=\.\w+$)", "", name)
    return str(file.path.with_name(shared)), _parse(file)["xmax"]


def _parse(file: InputFile) -> dict[str, Any]:
    from praatio.utilities import errors, textgrid_io

    text = file.text().strip() + "\n"  # the library counts on where the first lines are, and the last's end
    try:
        grid = textgrid_io.parseTextgridStr(text, includeEmptyIntervals=True)
    except (errors.PraatioException, ValueError, IndexError) as error:
        raise InputError(f"This is not a well-formed TextGrid ({str(error)[:80]}).") from None
    promised = [*_TIER_COUNT.findall(text)[:1], *_ENTRY_COUNT.findall(text)]
    found = [len(grid["tiers"]), *(len(tier["entries"]) for tier in grid["tiers"])]
    textless = text.splitlines()[-1].lstrip().startswith("xmax")  # the library takes that for a silence
    if textless or any(int(count) > there for count, there in zip(promised, found, strict=False)):
        raise InputError("This TextGrid is cut short: it has fewer tiers or intervals than it announces.")
    return grid


def _turns(file: InputFile, reading: Reading) -> Iterator[Turn]:
    tiers = [tier for tier in _parse(file)["tiers"] if any(entry[-1] for entry in tier["entries"])]
    said = [one for one in tiers if one["class"] == "IntervalTier" and not NOT_SPEECH.search(one["name"])]
    phrases = [tier for tier in said if not _WORDS.search(tier["name"])]
    for tier in tiers:
        if any(tier is one for one in phrases or said):
            yield from _utterances(_WORDS.sub("", tier["name"]) or tier["name"], tier["entries"], not phrases)
        else:
            reading.skip(NOT_A_SPEAKER, tier["name"])


def _utterances(speaker: str, entries: list[Any], word_by_word: bool) -> list[Turn]:
    turns: list[Turn] = []
    for start, end, written in entries:
        if not (text := " ".join(_TAGS.sub("", written).split())):
            continue
        if word_by_word and turns and float(start) - (turns[-1].end_time or 0) < _PAUSE:
            turns[-1].text, turns[-1].end_time = f"{turns[-1].text} {text}", float(end)
        else:
            turns.append(Turn(speaker, text, start_time=float(start), end_time=float(end)))
    return turns


TEXTGRID = Bundle("textgrid", "Praat TextGrid", _recognise, _read)
