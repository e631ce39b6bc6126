"""Typed or pasted talk: "Speaker: text", perhaps after a time. A line of dashes parts conversations."""

import re
from collections import Counter
from collections.abc import Iterator

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import SPEAKER, seconds
from modeling.dialogue import Conversation, Turn

_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_LINE = re.compile(
    rf"\s*(?:[\[(]?(?P<time>{_TIME})[\])]?\s+(?:-\s+)?)?"
    rf"(?:<(?P<nick>[^\s<>/?!]{{1,40}})>\s|{SPEAKER}\s*(?:[\[(](?P<late>{_TIME})[\])]\s*)?[:：](?!//|\d\d))"
)
_ABOUT = re.compile(r"(?i)read_?me|licen[cs]e|manifest|changelog")
_RULE = re.compile(r"\s*([-=*_])\1{2,}\s*$")


def _recognise(file: InputFile) -> bool:
    return file.path.suffix.lower() == ".txt" and not _ABOUT.search(file.path.name) and _guess(file)


def _guess(file: InputFile) -> bool:
    lines = [line for line in file.opening.split("\n")[:200] if line.strip()]
    speakers = Counter(_speaker(match) for line in lines if (match := _LINE.match(line)))
    if speakers.total() * 2 >= len(lines) > 0:
        return True
    # Wrapped paragraphs: few lines name a speaker, but the same speakers keep coming back.
    return speakers.total() >= max(6, 3 * len(speakers), len(lines) / 10)


def _speaker(match: re.Match[str]) -> str:
    return (match["nick"] or match["speaker"]).strip()


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    lines = file.text().split("\n")
    if not any(map(_LINE.match, lines)):
        lines = [f"{'AB'[number % 2]}: {line}" for number, line in enumerate(filter(str.strip, lines))]
    parts: list[list[tuple[re.Match[str], list[str]]]] = [[]]
    for reading.line, line in enumerate(lines, 1):
        if match := _LINE.match(line):
            parts[-1].append((match, [line[match.end() :].strip()]))
        elif _RULE.match(line):
            parts.append([])
        elif line.strip() and parts[-1]:
            parts[-1][-1][1].append(line.strip())
        elif line.strip():
            reading.skip("The line comes before the first speaker", line.strip()[:60])
    reading.line, name = None, reading.name_after(file)
    parts = [part for part in parts if part]
    for number, part in enumerate(parts, 1):
        turns = [
            Turn(_speaker(match), " ".join(said).strip(), start_time=seconds(match["time"] or match["late"]))
            for match, said in part
        ]
        yield Conversation(id=name if len(parts) == 1 else f"{name}-{number}", turns=turns)


TEXT = Format("text", "Plain text (Speaker: text)", _recognise, _read, vague=2, guess=_guess)
