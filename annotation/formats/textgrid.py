"""Praat TextGrids, a tier a speaker. Files such as visit_doctor and visit_patient make one conversation."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from annotation.formats.base import Bundle, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import by_time
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

_LAYER = re.compile(r"(?i)(?:^|[\s_-]+)(words?|phones?|phonemes?|syllables?|notes?|comments?)$")
_TAGS = re.compile(r"</?[A-Za-z_]+/?>")
_PAUSE = 0.5  # seconds between words that end an utterance


def _recognise(file: InputFile) -> bool:
    return "ooTextFile" in file.opening[:60] and "TextGrid" in file.opening[:120]


def _read(files: Mapping[str, Callable[[], InputFile]], reading: Reading) -> Iterator[Conversation]:
    together: dict[str, list[Callable[[], InputFile]]] = defaultdict(list)
    for opener in files.values():
        file = reading.enter(opener())
        speakers = {turn.speaker for turn in _turns(file, Reading())}
        own = rf"(?i)[\s_.-]+{re.escape(speakers.pop())}(?=[\s_.-])" if len(speakers) == 1 else "$"
        together[str(file.path.with_name(re.sub(own, "", file.path.name)))].append(opener)
    for name, openers in together.items():
        turns = [turn for opener in openers for turn in _turns(reading.enter(opener()), reading)]
        assert reading.file
        # One speaker's file by itself keeps its name, so that the other's can follow without a clash.
        named = InputFile(name, reading.file.stream) if len(openers) > 1 else reading.file
        yield Conversation(id=reading.name_after(named), spoken=True, turns=by_time(turns))


def _turns(file: InputFile, reading: Reading) -> Iterator[Turn]:
    from praatio.utilities import errors, textgrid_io

    try:
        tiers = [tier for tier in textgrid_io.parseTextgridStr(file.text())["tiers"] if tier["entries"]]
    except errors.PraatioException as error:
        raise InputError(f"This is not a well-formed TextGrid ({error}).") from None
    intervals = [tier for tier in tiers if tier["class"] == "IntervalTier"]
    speech = [tier for tier in intervals if not _LAYER.search(tier["name"])]
    words = [] if speech else [tier for tier in intervals if re.search("(?i)words?$", tier["name"])]
    for tier in tiers:
        if any(tier is one for one in (*speech, *words)):
            yield from _utterances(_LAYER.sub("", tier["name"]) or tier["name"], tier["entries"], bool(words))
        else:
            reading.skip("The tier is not a speaker's", tier["name"])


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
