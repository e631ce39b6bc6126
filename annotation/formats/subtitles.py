"""WebVTT and SRT, a cue an utterance. Teams names speakers in voice tags; Zoom writes "Name: " first."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import SPEAKER, UNKNOWN, seconds
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError

_TIME = r"(?:\d+:)?\d{1,2}:\d{1,2}[.,]\d{1,3}"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_SRT = re.compile(rf"\d+\s*\n{_TIMING.pattern}")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]+)>")
_NAMED = re.compile(rf"(?:-|>>)?\s*(?:{SPEAKER}:(?:\s+|$)|\[(?P<bracketed>[^\[\]]{{1,40}})\]:\s*)")
_TAGS = re.compile(r"</?(?:[a-z]{1,4}(?:[ .][^<>]*)?|[\d:.]+)>|\{\\[^{}]*\}")


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    import webvtt

    lines = [line.strip() for line in file.text().split("\n")]
    for reading.line, line in enumerate(lines, 1):
        if re.match(r"[\d:.,]+\s*-+>", line) and not _TIMING.match(line):
            raise InputError(f"“{line[:40]}” is not the start and end of a cue.")
    reading.line = None
    lines = lines[next(number for number, line in enumerate(lines) if line) :]
    try:
        cues = webvtt.from_buffer(lines, format="vtt" if lines[0].startswith("WEBVTT") else "srt").captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise InputError(f"This is neither WebVTT nor SRT ({error}).") from None
    if lost := sum(1 for line in lines if _TIMING.match(line)) - len(cues):
        reading.skip("Cues that are malformed or empty are left out", str(lost))
    texts = ["\n".join(cue.lines) for cue in cues]
    voiced = any(map(_VOICE.search, texts))
    names = set() if voiced else _names([_plain(text) for text in texts])
    turns: list[Turn] = []
    for cue, text in zip(cues, texts, strict=True):
        for speaker, said in _by_voice(text) if voiced else _by_name(_plain(text), names):
            speaker = speaker or (turns[-1].speaker if turns else UNKNOWN)
            if said := " ".join(said.split()):
                turns.append(Turn(speaker, said, start_time=seconds(cue.start), end_time=seconds(cue.end)))
    yield Conversation(id=reading.name_after(file), spoken=True, turns=turns)


def _plain(text: str) -> str:
    return html.unescape(_TAGS.sub("", text))


def _by_voice(text: str) -> Iterator[tuple[str, str]]:
    parts = [UNKNOWN, *_VOICE.split(text)]
    return (
        (html.unescape(name).strip(), _plain(said))
        for name, said in zip(parts[::2], parts[1::2], strict=True)
    )


def _name(match: re.Match[str]) -> str:
    return match["speaker"] or match["bracketed"]


def _names(texts: list[str]) -> set[str]:
    """Where few cues begin with "Something:", it is a name only if it comes back or is in capitals."""
    first = Counter(_name(match) for text in texts if (match := _NAMED.match(text)))
    every = Counter(
        _name(match) for text in texts for line in text.split("\n") if (match := _NAMED.match(line))
    )
    usual = set(first) if first.total() * 2 >= len(texts) else set()
    return usual | {name for name, count in every.items() if count > 1 or name.isupper()}


def _by_name(text: str, names: set[str]) -> list[tuple[str, str]]:
    parts = [("", "")]
    for line in text.split("\n"):
        if (match := _NAMED.match(line)) and _name(match) in names:
            parts.append((_name(match), line[match.end() :]))
        else:
            parts[-1] = parts[-1][0], f"{parts[-1][1]} {line}"
    return parts


WEBVTT = Format("vtt", "WebVTT (Zoom, Teams)", lambda file: file.opening.startswith("WEBVTT"), _read)
SRT = Format("srt", "SRT subtitles", lambda file: bool(_SRT.match(file.opening)), _read)
