"""The ICSI Meeting Recorder Dialog Act corpus: acts and times in `.dadb`, punctuated text in `.trans`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from annotation.formats.base import Bundle, Reading
from annotation.formats.files import InputFile
from annotation.formats.speech import NO_WORDS, align, by_time, seconds, tidy
from modeling.dialogue import Conversation, Turn, Word
from modeling.errors import InputError

_ID = r"(\w+)-c\w+_\d+_\d+"
_DADB, _TRANS = re.compile(rf"[\d.]+,[\d.]+,{_ID},"), re.compile(rf"{_ID},")
_MARKUP = re.compile(r"\{?@reject@\}?|DIGIT_TASK|==|[|{}<>]|(?<!\S)-(?!\S)")


def _recognise(file: InputFile) -> bool:
    return bool(_DADB.match(file.opening) or _TRANS.match(file.opening))


def _read(files: Mapping[str, Callable[[], InputFile]], reading: Reading) -> Iterator[Conversation]:
    meetings: dict[str, dict[str, Callable[[], InputFile]]] = defaultdict(dict)
    for file in files.values():
        opening = reading.enter(file()).opening
        if not (match := _DADB.match(opening) or _TRANS.match(opening)):
            raise InputError("This is neither a .dadb nor a .trans file of MRDA.")
        meetings[match[1]]["dadb" if match.re is _DADB else "trans"] = file
    for meeting, parts in sorted(meetings.items()):
        if len(parts) == 1:
            reading.enter(next(iter(parts.values()))())
            raise InputError(
                f"Import {meeting}.dadb and {meeting}.trans together: each holds half of the meeting."
            )
        texts = {cells[0]: cells[1] for cells in _rows(parts["trans"](), reading, 2)}
        turns = []
        for cells in _rows(parts["dadb"](), reading, 8):
            if (turn := _turn(cells, texts.get(cells[2]))).text:
                turns.append(turn)
            else:
                reading.skip(NO_WORDS)
        reading.line = None
        # A series of meetings (Bed, Bmr, Bro) is one team's.
        yield Conversation(id=meeting, group=meeting[:3], tagset="mrda", spoken=True, turns=by_time(turns))


def _rows(file: InputFile, reading: Reading, width: int) -> Iterator[list[str]]:
    reading.enter(file)
    for reading.line, line in enumerate(file.lines(), 1):
        if line.strip():
            if len(cells := line.strip().split(",")) < width:
                raise InputError(f"Expected at least {width} fields with commas between them.")
            yield cells


def _turn(cells: list[str], written: str | None) -> Turn:
    start, end, _, _, timed, tag, _, speaker = cells[:8]
    tokens = [token.split("+", 2) for token in timed.split("|") if token.count("+") > 1]
    said = [word.strip("{}<>") for _, _, word in tokens]
    text = tidy(_MARKUP.sub(" ", " ".join(said) if written is None else written))
    words = tuple(
        Word(*span, "", seconds(token[0]), seconds(token[1]))
        for span, token in zip(align(text, said), tokens, strict=True)
        if span and seconds(token[0]) is not None
    )
    # In "fg|qy^d:s.%-" the general tag is "qy": a floor grabber precedes it, and a quotation follows.
    act = re.split(r"[\^:.]", tag.strip().rpartition("|")[2])[0]
    return Turn(
        speaker, text, "", act, tag.strip(), start_time=seconds(start), end_time=seconds(end), words=words
    )


MRDA = Bundle("mrda", "ICSI (MRDA)", _recognise, _read)
