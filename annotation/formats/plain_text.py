"""Typed or pasted talk: "Speaker: text", perhaps after a time. A line of dashes parts conversations."""

import re
from collections import Counter
from collections.abc import Iterator

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import is_name, seconds
from modeling.dialogue import Conversation, Turn

_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_SENT = rf"\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}},?[ T]{_TIME}(?:\s?[AaPp][Mm]|Z)?"
_SPEAKER = r"[^\W_][^\s:：?!\"{}<>;*]{0,40}(?: [^\s:：?!\"{}<>;*]{1,30}){0,5}?"
_LINE = re.compile(
    rf"[\s\u200e]*+(?:[\[(]?(?:(?P<sent>{_SENT})|(?P<time>{_TIME}))[\])]?\s++(?:-\s++)?)?"
    rf"(?:<(?P<nick>[^\s<>/?!]{{1,40}})>\s"
    rf"|(?P<bold>\*\*)?(?:(?P<speaker>{_SPEAKER})|\[(?P<bracketed>{_SPEAKER})\])(?(bold)(?:\*\*)?)\s*+"
    rf"(?:[\[(](?P<late>{_TIME})[\])]\s*+)?(?:(?<!\d)[:：]|[:：](?!\d\d))(?!//)(?(bold)(?:\*\*)?))"
)
_RULE = re.compile(r"\s*([-=*_])\1{2,}\s*$")
_HEADING = re.compile(
    r"(?i)(meeting |interview |recording )?(title|date|time|subject|topic|participants|attendees|present"
    r"|speakers|location|place|duration|length|meeting|interview|transcript|file|notes?|source"
    r"|\w+ed (by|on))"
)


def _recognise(file: InputFile) -> bool:
    return file.path.suffix.lower() == ".txt" and _guess(file)


def _guess(file: InputFile) -> bool:
    lines = [line for line in file.opening.split("\n")[:200] if line.strip()]
    speakers = Counter(_speaker(match) for line in lines if (match := _LINE.match(line)))
    if speakers.total() * 2 >= len(lines) > 0:
        return True
    # Wrapped paragraphs: few lines name a speaker, but the same speakers keep coming back.
    return speakers.total() >= max(4, 2 * len(speakers), len(lines) / 10)


def _speaker(match: re.Match[str]) -> str:
    return (match["nick"] or match["speaker"] or match["bracketed"]).strip()


def _openings(lines: list[str]) -> list[re.Match[str] | None]:
    """Where a line begins a turn. What stands before a colon only once may be a heading or a clause."""
    matches = [_LINE.match(line) for line in lines]
    counts = Counter(_speaker(match) for match in matches if match)
    capitals = sum(count for name, count in counts.items() if not name.islower()) * 3 > 2 * counts.total()
    begun = False
    for number, match in enumerate(matches):
        if match and counts[name := _speaker(match)] == 1 and not (match["time"] or match["sent"]):
            clause = not is_name(name) or (capitals and name.islower())
            if (clause and begun) or (_HEADING.fullmatch(name) and not begun):
                matches[number] = None
        begun = begun or bool(matches[number])
    return matches


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    lines = file.text().split("\n")
    if not any(openings := _openings(lines)):
        lines = [f"{'AB'[number % 2]}: {line}" for number, line in enumerate(filter(str.strip, lines))]
        openings = _openings(lines)
    parts: list[list[tuple[re.Match[str], list[str]]]] = [[]]
    for reading.line, (line, match) in enumerate(zip(lines, openings, strict=True), 1):
        if match:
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
        turns = [_turn(match, " ".join(said).strip()) for match, said in part]
        yield Conversation(id=name if len(parts) == 1 else f"{name}-{number}", turns=turns)


def _turn(match: re.Match[str], text: str) -> Turn:
    start = seconds(match["time"] or match["late"])
    return Turn(_speaker(match), text, start_time=start, sent=match["sent"] or "")


TEXT = Format("text", "Plain text (Speaker: text)", _recognise, _read, vague=2, guess=_guess)
