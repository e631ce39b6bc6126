"""CHAT, as TalkBank uses it. Speakers come from the lines themselves, since the headers are often wrong."""

import re
from collections.abc import Iterator

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import NO_WORDS, tidy
from modeling.dialogue import Conversation, Turn

_MAIN = re.compile(r"\*([^\s:]{1,40}):")
_BULLET = re.compile(r"[\x15•](?:%\w+:\"[^\"]*\"_)?(\d{0,12})_?(\d{0,12})[\x15•]?")
_NOT_SAID = re.compile(
    r"\(\([^()]*\)\)|\([\s.:\d]*\)|\[[^\[\]]*\]"  # comments, pauses, unheard stretches and codes
    r"|(?<!\S)(?:&[=*{}]\S*|0\w*|xxx|yyy|www)(?!\w)|@[\w:$]+"  # events, omitted or unclear words, word codes
    r"|(?<!\S)(?:&[-+~]?|\+[/.\"!?+,^<]*(?=[.?!](?:\s|$))|\+[\"+,^<≈≋]+)"  # fillers' signs, linkers, endings
    r"|[<>()⌈⌉⌊⌋↑↓↗↘→⇗⇘≈≋∆∇°◉∙‡„☺⁎∬§▔▁∞↻⤇⤆≠⁇∾ˈˌ]|(?<=\w)\^(?=\w)|↫[^↫]*↫|(?<=[^\W\d]):+(?=\w)|(?<=\w):+"
)


def _recognise(file: InputFile) -> bool:
    return file.opening.startswith("@") and bool(re.search(r"(?mi)^@(Begin|Participants|UTF8)", file.opening))


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    tiers: list[tuple[int, list[str]]] = []
    for number, line in enumerate(file.lines(), 1):
        if line.startswith(("*", "%", "@")) or not tiers:
            tiers.append((number, []))
        tiers[-1][1].append(line)
    turns = []
    for reading.line, lines in tiers:
        if not (main := _MAIN.match(lines[0])):
            continue
        written = "".join(lines)[main.end() :]
        times = [int(time) / 1000 for bullet in _BULLET.findall(written) for time in bullet if time]
        text = tidy(re.sub(r"(?<=\w)[_+](?=\w)", " ", _NOT_SAID.sub("", _BULLET.sub(" ", written))))
        if text:
            start, end = (times[0], times[-1]) if len(times) > 1 else (None, None)
            turns.append(Turn(main[1], text, start_time=start, end_time=end))
        else:
            reading.skip(NO_WORDS)
    reading.line = None
    yield Conversation(id=reading.name_after(file), spoken=True, turns=turns)


CHAT = Format("chat", "CHAT (TalkBank)", _recognise, _read)
