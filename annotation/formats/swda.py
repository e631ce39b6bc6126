"""The Switchboard Dialog Act Corpus, in Christopher Potts's CSV layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from annotation.formats.base import Format, Reading
from annotation.formats.files import InputFile
from annotation.formats.sheets import records_of, sheet_with
from annotation.formats.speech import NO_WORDS, align, tidy
from modeling.dialogue import Conversation, Turn, Word
from modeling.you.forms import find_mentions

_COLUMNS = "conversationno", "acttag", "caller", "text"
_METADATA = "conversationno", "fromcaller", "tocaller"
_MARKER = re.compile(r"\{D\s+#?\s*(?=you\s+#?\s*know\b)", re.IGNORECASE)
_FLAG = "\ue000"  # holds a marker's place while the markup goes
_COMMENT = re.compile(r"\*\[\[.*?(?:\]\]|$)|<<[^<>]*>>|<[^<>]*>")
_MARKUP = re.compile(r"\{[A-Z]\b|\(\(|\)\)|(?<!\S)-+(?![^\s/])|-(?=/)|[{}\[\]+#/]")

# The clusters of the coders' manual (Jurafsky et al. 1997). Other tags stand for themselves.
_KEPT_WHOLE = {"qy^d": "qy^d", "qw^d": "qw^d", "b^m": "b^m", "nn^e": "ng", "ny^e": "na"}
_CLUSTERS = {
    **{"qr": "qy", "fe": "ba", "fx": "sv"},
    **{tag: name for name in ("oo_co_cc", "aap_am", "arp_nd", 'fo_o_fw_"_by_bc') for tag in name.split("_")},
}


@dataclass
class _Unit:
    speaker: str
    tag: str
    text: str
    pos: str
    place: tuple[str, int | None]


def cluster(raw: str) -> str:
    """One of the 43 tags. Of two tags the first counts."""
    tag = re.split("[,;]", raw.replace("*", ""))[0].strip()
    bare = re.sub(r"[()@]", "", tag[:1] + tag[1:].partition("^")[0])
    return _KEPT_WHOLE.get(tag) or _CLUSTERS.get(bare, bare)


def _read(file: InputFile, reading: Reading) -> Iterator[Conversation]:
    if sheet_with(file, *_METADATA):
        reading.skip("The table describes the calls, and holds no talk")
        return
    for number, rows in groupby(
        records_of(file, reading, *_COLUMNS), lambda row: row["conversationno"].strip()
    ):
        units: list[_Unit] = []
        latest: dict[str, _Unit] = {}
        for row in rows:
            speaker, tag = row["caller"].strip().lstrip("@"), row["acttag"].strip()
            text = _MARKUP.sub(" ", _MARKER.sub(_FLAG, _COMMENT.sub(" ", row["text"])))
            if cluster(tag) == "+" and speaker in latest:  # goes on from where the other broke in
                latest[speaker].text += f" {text}"
                latest[speaker].pos += f" {row.get('pos', '')}"
            else:
                units.append(_Unit(speaker, tag, text, row.get("pos", ""), reading.place))
                if cluster(tag) != "x" or speaker not in latest:  # a laugh in between is not continued
                    latest[speaker] = units[-1]
        turns = []
        for unit in units:
            if (turn := _turn(unit)).text:
                turns.append(turn)
            else:
                reading.skip(NO_WORDS, place=unit.place)
        reading.line = None
        yield Conversation(id=f"sw{number}", tagset="swda", spoken=True, turns=turns)


def _turn(unit: _Unit) -> Turn:
    flagged = tidy(re.sub(rf"{_FLAG}\s+", _FLAG, unit.text))
    markers = {match.start() - number for number, match in enumerate(re.finditer(_FLAG, flagged))}
    text = flagged.replace(_FLAG, "")
    mentions = find_mentions(text, spoken=True)
    for mention in mentions:
        mention.marker = mention.start in markers
    tagged = [token.rsplit("/", 1) for token in unit.pos.split() if "/" in token[1:]]
    spans = align(text, [word for word, _ in tagged])
    # "^" marks a typing error, and "|" a doubt between two tags.
    words = tuple(
        Word(*span, re.split(r"[|^]", tag.lstrip("^"))[0])
        for span, (_, tag) in zip(spans, tagged, strict=True)
        if span
    )
    return Turn(unit.speaker, text, act=cluster(unit.tag), raw_act=unit.tag, words=words, mentions=mentions)


def _recognise(file: InputFile) -> bool:
    return bool(sheet_with(file, *_COLUMNS) or sheet_with(file, *_METADATA))


SWDA = Format("swda", "Switchboard (SwDA)", _recognise, _read)
