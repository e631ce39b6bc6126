"""WebVTT and SRT, a cue an utterance. Teams names speakers in voice tags; Zoom writes "Name: " first."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile, pairwise
from operator import not_
from typing import Any, NamedTuple

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import UNKNOWN, is_name, seconds
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

_TIME = r"(?:(\d{1,6}):)?(\d{1,2}):(\d{1,2})[.,](\d{1,3})"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}")
_SRT = re.compile(rf"(?:\d++[ \t]*+\n\s*+)?{_TIMING.pattern}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s++([^<>]*)>")
_TAGS = re.compile(r"(?i)</?(?:[a-z]{1,4}(?:[ .][^<>]*)?|[\d:.]+)>|\{\\[^{}]*\}")
_CHANGE = re.compile(r"(?:-(?!-)|>>)\s*")  # another speaker begins
_PREFIX = re.compile(r"(?:\[([^\[\]]{1,40})\]|([^:]{1,80})):(?:\s+|$)")

Line = tuple[str, str]  # a speaker, empty where none is named, and what was said


class _Cue(NamedTuple):
    line: int
    start: float | None
    end: float | None
    text: str


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    cues = _cues(file, reading)
    turns: list[Turn] = []
    for cue, parts in zip(cues, _speakers([cue.text for cue in cues]), strict=True):
        reading.line, before = cue.line, len(turns)
        for speaker, said in parts:
            speaker = speaker or (turns[-1].speaker if turns else UNKNOWN)
            if said := " ".join(said.split()):
                turns.append(Turn(speaker, said, start_time=cue.start, end_time=cue.end))
        if len(turns) == before:
            reading.skip("The cue has no text")
    reading.line = None
    yield Conversation(id=reading.name_after(file), spoken=True, turns=turns)


def _cues(file: InputFile, reading: Reading) -> list[_Cue]:
    import webvtt

    lines = [line.strip() for line in file.text().split("\n")]
    timings = {}
    for reading.line, line in enumerate(lines, 1):
        if match := _TIMING.match(line):
            timings[reading.line] = match
        elif re.match(r"[\d:.,]+\s*-+>", line):
            raise InputError(f"“{line[:40]}” is not the start and end of a cue.")
    reading.line, vtt = None, file.opening.startswith("WEBVTT")
    # Teams has written times without leading zeros, so that its 0:0:2.90 is 2.090 seconds.
    unpadded = any(len(match[2]) == 1 or len(match[3]) == 1 for match in timings.values())
    for number, match in timings.items():
        ends = match.groups("0")[:4], match.groups("0")[4:]
        lines[number - 1] = " --> ".join(
            f"{h:0>2}:{m:0>2}:{s:0>2}.{ms.zfill(3) if unpadded else ms.ljust(3, '0')}" for h, m, s, ms in ends
        )
    try:
        cues = webvtt.from_buffer([*dropwhile(not_, lines)], format="vtt" if vtt else "srt").captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise InputError(f"This is neither WebVTT nor SRT ({error}).") from None
    found: list[Any] = []
    for number in timings:
        cue = cues[len(found)] if len(found) < len(cues) else None
        if cue and lines[number - 1].startswith(cue.start):
            found.append(_Cue(number, seconds(cue.start), seconds(cue.end), "\n".join(cue.lines)))
        else:
            reading.skip("The cue is malformed", place=(file.name, number))
    return found


def _plain(text: str) -> str:
    return html.unescape(_TAGS.sub("", text))


def _speakers(texts: list[str]) -> Iterable[Iterable[Line]]:
    """What each speaker says in each cue, by whichever convention the file keeps to."""
    if any(map(_VOICE.search, texts)):
        return map(_by_voice, texts)
    cues = [_plain(text).split("\n") for text in texts]
    headings = {lines[0] for lines in cues}
    if all(len(lines) > 1 for lines in cues) and len(headings) * 2 <= len(cues):  # a name on its own line
        return [[(lines[0].strip("():"), " ".join(lines[1:]))] for lines in cues]
    first = [_prefixed(lines[0])[0] for lines in cues]
    counts = Counter(name for lines in cues for line in lines if (name := _prefixed(line)[0]))
    # Where few cues begin with "Something:", it is a name only if it comes back or is in capitals.
    usual = sum(map(bool, first)) * 2 >= len(cues)
    names = {name for name, count in counts.items() if count > 1 and is_name(name)}
    names |= {name for name in counts if name.isupper() and is_name(name)}
    names |= {name for name in first if usual and name and (counts[name] > 1 or is_name(name))}
    # A file that names the same speaker cue after cue leaves the name out only where it has none.
    unnamed = UNKNOWN if usual and any(one and one == other for one, other in pairwise(first)) else ""
    return [_by_name(lines, names, unnamed) for lines in cues]


def _by_voice(text: str) -> Iterator[Line]:
    parts = [UNKNOWN, *_VOICE.split(text)]
    return (
        (html.unescape(name).strip() or UNKNOWN, _plain(said))
        for name, said in zip(parts[::2], parts[1::2], strict=True)
    )


def _prefixed(line: str) -> Line:
    line = line[change.end() :] if (change := _CHANGE.match(line)) else line
    match = _PREFIX.match(line)
    return ((match[1] or match[2]).strip(), line[match.end() :]) if match else ("", line)


def _by_name(lines: list[str], names: set[str], unnamed: str) -> list[Line]:
    parts = [(unnamed, "")]
    for line in lines:
        if (named := _prefixed(line))[0] in names:
            parts.append(named)
        elif change := _CHANGE.match(line):
            parts.append((UNKNOWN, line[change.end() :]))
        else:
            parts[-1] = parts[-1][0], f"{parts[-1][1]} {line}"
    return parts


WEBVTT = Format("vtt", "WebVTT (Zoom, Teams)", lambda file: file.opening.startswith("WEBVTT"), _read)
SRT = Format("srt", "SRT subtitles", lambda file: bool(_SRT.match(file.opening)), _read)
