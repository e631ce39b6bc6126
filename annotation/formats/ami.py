"""The AMI Meeting Corpus in its NXT layout: a file of words for each speaker, and layers over them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from xml.etree.ElementTree import Element

from annotation.formats.base import Bundle, Reading
from annotation.formats.checks import mention_at
from annotation.formats.files import InputFile
from annotation.formats.speech import by_time, seconds
from modeling.dialogue import Conversation, Label, Sense, Turn, Word
from modeling.errors import InputError
from modeling.you.forms import find_mentions

ANNOTATOR = "AMI (Gupta et al. 2007)"

_NITE = "{http://nite.sourceforge.net/}"
_LAYER = re.compile(r"(?:^|/)([^/.]+)\.([^/.]+)\.(words|dialog-act|segments|you)\.xml$", re.IGNORECASE)
_IDS = re.compile(r"id\(([^)]+)\)")
# The corpus's two ontologies, held here so that a meeting can be read without them.
_ACTS = {
    **{"1": "bck", "2": "stl", "3": "fra", "4": "inf", "5": "el.inf", "6": "sug", "7": "off", "8": "el.sug"},
    **{"9": "ass", "11": "el.ass", "12": "und", "13": "el.und", "14": "be.pos", "15": "be.neg", "16": "oth"},
}
_SENSES: dict[str, Sense] = {
    **{"you_11": "singular", "you_12": "plural", "you_121": "plural", "you_122": "plural"},
    **{"you_2": "generic", "you_3": "discourse"},
}

Layers = dict[str, Callable[[], InputFile]]


def _recognise(file: InputFile) -> bool:
    return "nite.sourceforge.net" in file.opening[:1000] and bool(_LAYER.search(file.name))


def _read(files: Mapping[str, Callable[[], InputFile]], reading: Reading) -> Iterator[Conversation]:
    meetings: dict[str, dict[str, Layers]] = defaultdict(lambda: defaultdict(dict))
    for name, file in files.items():
        if match := _LAYER.search(name):
            meetings[match[1]][match[2]][match[3].lower()] = file
    for meeting, speakers in sorted(meetings.items()):
        turns = [turn for speaker in sorted(speakers) for turn in _turns(speaker, speakers[speaker], reading)]
        yield Conversation(id=meeting, group=meeting[:6], tagset="ami", spoken=True, turns=by_time(turns))


def _turns(speaker: str, layers: Layers, reading: Reading) -> Iterator[Turn]:
    if "words" not in layers:
        reading.enter(next(iter(layers.values()))())
        raise InputError("The words that it points at are missing. Import the folder that holds words/ too.")
    roots = {name: reading.enter(layers[name]()).xml() for name in _needed(layers)}
    words = list(roots["words"])
    index = {word.get(f"{_NITE}id", ""): number for number, word in enumerate(words)}
    usages = {number: usage for usage in roots.get("you", ()) for number in _covered(usage, index, reading)}
    marked = roots.get("dialog-act", roots.get("segments", ()))
    units = [(unit, _covered(unit, index, reading)) for unit in marked]
    units += [(Element("rest"), run) for run in _left_over(words, units)]
    for unit, numbers in sorted(units, key=lambda pair: pair[1][:1]):
        turn, spans = _join(speaker, words, numbers)
        if not turn.text:
            continue  # a laugh or a gap
        turn.act = _ACTS.get(_type(unit).removeprefix("ami_da_"), "")
        turn.addressee = unit.get("addressee", "")
        for number in sorted(spans.keys() & usages.keys()):
            _add_label(turn, spans[number], usages.pop(number), reading)
        yield turn


def _needed(layers: Layers) -> list[str]:
    wanted = ["you", "dialog-act" if "dialog-act" in layers else "segments", "words"]
    return [name for name in wanted if name in layers]


def _type(element: Element) -> str:
    pointer = element.find(f"{_NITE}pointer")
    return "" if pointer is None else "".join(_IDS.findall(pointer.get("href", "")))


def _covered(element: Element, index: dict[str, int], reading: Reading) -> list[int]:
    numbers: list[int] = []
    for child in element.iterfind(f"{_NITE}child"):
        ends = _IDS.findall(child.get("href", ""))
        if not ends or any(end not in index for end in ends):
            reading.skip("An act or label points at missing words", element.get(f"{_NITE}id", ""))
        else:
            numbers += range(index[ends[0]], index[ends[-1]] + 1)
    return numbers


def _left_over(words: list[Element], units: list[tuple[Element, list[int]]]) -> list[list[int]]:
    """Words that no act or segment covers, as sentences."""
    covered = {number for _, numbers in units for number in numbers}
    runs: list[list[int]] = []
    for number in range(len(words)):
        if number not in covered:
            if not runs or number - 1 in covered or words[number - 1].text in (".", "?", "!"):
                runs.append([])
            runs[-1].append(number)
    return runs


def _join(speaker: str, words: list[Element], numbers: list[int]) -> tuple[Turn, dict[int, Word]]:
    text, spans = "", {}
    for number in numbers:
        word = words[number]
        if word.tag != "w" or not word.text:
            continue
        if word.get("punc") == "true":
            text += word.text if text else ""
            continue
        text += " " if text else ""
        times = seconds(word.get("starttime")), seconds(word.get("endtime"))
        spans[number] = Word(len(text), len(text) + len(word.text), "", *times)
        text += word.text
    timed = tuple(word for word in spans.values() if word.start_time is not None)
    start, end = (timed[0].start_time, timed[-1].end_time) if timed else (None, None)
    return Turn(speaker, text, start_time=start, end_time=end, words=timed), spans


def _add_label(turn: Turn, word: Word, usage: Element, reading: Reading) -> None:
    mention = mention_at(find_mentions(turn.text, spoken=True), word.start, word.end)
    sense = _SENSES.get(_type(usage))
    if mention and sense:
        unsure = usage.get("unsure") == "true"
        turn.labels += (Label(mention.start, mention.end, ANNOTATOR, sense, unsure=unsure),)
    else:
        reason = "The label is not on a you-form" if sense else "The label is not one of the six classes"
        reading.skip(reason, usage.get(f"{_NITE}id", ""))


AMI = Bundle("ami", "AMI (NXT)", _recognise, _read)
