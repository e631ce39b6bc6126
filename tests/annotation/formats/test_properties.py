"""Any talk, written down in a format by a simple writer here, reads back as it was."""

import csv
import io
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats import convokit, exchange
from annotation.formats.archives import Source
from annotation.formats.base import Reading
from annotation.formats.files import InputFile
from annotation.formats.reader import read_sources
from annotation.formats.speech import align

WORDS = ["you", "you're", "your", "so", "café", "a", "can't", "it", "A", "text", "twelve"]
SIGNS = ['"', '"so"', "&", "<b>", "\\", ",", ";", "#", "😀", "{", "you’re", "'"]


def talks(words):
    text = st.lists(st.sampled_from(words), max_size=6).map(lambda some: " ".join(["well", *some]))
    return st.lists(st.tuples(st.sampled_from(["ANN", "BO", "CY"]), text), min_size=1, max_size=6)


def rows(header, body):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(","), *body])
    return text.getvalue()


def cues(talk, dot, said):
    return "".join(
        f"{n + 1}\n00:00:{n:02}{dot}000 --> 00:00:{n + 1:02}{dot}000\n{said.format(who, escape(text))}\n\n"
        for n, (who, text) in enumerate(talk)
    )


def by_speaker(talk):
    return {who: [(n, text) for n, (one, text) in enumerate(talk) if one == who] for who, _ in talk}


def elan(talk):
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}"/>' for n in range(len(talk)))
    one = '<ALIGNABLE_ANNOTATION TIME_SLOT_REF1="t{}">'
    one += "<ANNOTATION_VALUE>{}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION>"
    tiers = "".join(
        f'<TIER TIER_ID="{who}">{"".join(one.format(n, escape(text)) for n, text in said)}</TIER>'
        for who, said in by_speaker(talk).items()
    )
    return {"a": f"<ANNOTATION_DOCUMENT>{slots}{tiers}</ANNOTATION_DOCUMENT>"}


def textgrid(talk, long):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", "xmax = 9"]
    lines += ["tiers? <exists>", f"size = {len(by_speaker(talk))}", "item []:"]
    for who, said in by_speaker(talk).items():
        lines += ["item [1]:", 'class = "IntervalTier"', f'name = "{who}"', "xmin = 0", "xmax = 9"]
        lines += [f"intervals: size = {len(said)}"]
        for n, text in said:
            quoted = text.replace('"', '""').replace("<", "&lt;")
            lines += ["intervals [1]:", f"xmin = {n}", f"xmax = {n + 1}", f'text = "{quoted}"']
    short = lines[:3] + [line.partition(" = ")[2] or "<exists>" for line in lines[3:] if line[-1] != ":"]
    return {"a": "\n".join(lines if long else short)}


def ami(talk):
    root, files = '<nite:root xmlns:nite="http://nite.sourceforge.net/">{}</nite:root>', {}
    for who, said in by_speaker(talk).items():
        words = acts = ""
        for n, text in said:
            for k, word in enumerate(text.split()):
                words += f'<w nite:id="w{n}.{k}" starttime="{n}" endtime="{n}">{escape(word)}</w>'
            words += f'<gap nite:id="g{n}"/>'
            acts += f'<dact><nite:child href="w.xml#id(w{n}.0)..id(g{n})"/></dact>'
        files |= {f"M.{who}.words.xml": root.format(words), f"M.{who}.dialog-act.xml": root.format(acts)}
    return files


def mrda(talk):
    units = [(f"Bxx001-c1_{n}_{n}", n, who, text) for n, (who, text) in enumerate(talk)]
    return {
        "m.dadb": "".join(f"{n},{n},{key},A,,s,Bxx001-c1,{who}\n" for key, n, who, _ in units),
        "m.trans": "".join(f"{key},{text} ==,\n" for key, _, _, text in units),
    }


def swda(talk):
    body = [(1, "sd", who, f"{{D {text} }} <laughter> /") for who, text in talk]
    return {"a": rows("conversation_no,act_tag,caller,text", body)}


def as_json(key, talk, **options):
    return {"a": json.dumps({key: [{"speaker": who, "text": text} for who, text in talk]}, **options)}


def replies(talk):
    """Last first, with nothing but the chain of replies to hold the conversation together."""
    chain = [
        {"id": n, "speaker": who, "text": text, "reply-to": n - 1 if n else None}
        for n, (who, text) in enumerate(talk)
    ]
    return {"utterances.jsonl": "\n".join(map(json.dumps, reversed(chain)))}


SENT = "2010-01-02T03:04:00.000Z"
VERBATIM = {
    "jsonl": lambda talk: as_json("turns", talk),
    "messages": lambda talk: as_json("messages", talk, indent=1, ensure_ascii=False),
    "convokit": replies,
    "text": lambda talk: {"a": "".join(f"{who}: {text}\n" for who, text in talk)},
    "teams": lambda talk: {"a": "WEBVTT\n\n" + cues(talk, ".", "<v {}>{}</v>")},
    "zoom": lambda talk: {"a": "WEBVTT\n\n" + cues(talk, ".", "{}: {}")},
    "elan": elan,
    "ami": ami,
    "ubuntu": lambda talk: {"1.tsv": "".join(f"{SENT}\t{who}\t\t{text}\n" for who, text in talk)},
    "kaggle": lambda talk: {
        "a": rows("folder,dialogueID,date,from,to,text", [(3, 1, SENT, who, "", text) for who, text in talk])
    },
    "label studio": lambda talk: {
        "a": json.dumps([{"annotations": [], "data": {"d": [{"author": w, "text": t} for w, t in talk]}}])
    },
}
WITH_MARKUP = {
    "long textgrid": lambda talk: textgrid(talk, long=True),
    "short textgrid": lambda talk: textgrid(talk, long=False),
    "chat": lambda talk: {"a": "@Begin\n" + "".join(f"*{who}:\t<{text}> [/] (.)\n" for who, text in talk)},
    "srt": lambda talk: {"a": cues(talk, ",", "{}: <i>{}</i>")},
    "mrda": mrda,
    "swda": swda,
}


def read(files):
    sources = [Source(name, len(data), lambda data=data: io.BytesIO(data)) for name, data in files.items()]
    return list(read_sources(sources, Reading()))


@pytest.mark.parametrize("kind", VERBATIM | WITH_MARKUP)
@settings(max_examples=25)
@given(st.data(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n"]))
def test_talk_reads_back_and_survives_both_exports(kind, data, encoding, ending):
    talk = data.draw(talks(WORDS + SIGNS if kind in VERBATIM else WORDS))
    files = (VERBATIM | WITH_MARKUP)[kind](talk)
    found = read({n: t.replace("\r", "").replace("\n", ending).encode(encoding) for n, t in files.items()})
    assert [[(turn.speaker, turn.text) for turn in one.turns] for one in found] == [talk]
    lines = b"".join(exchange.write(found))
    if kind != "label studio":  # an excerpt carries more than is stored
        assert read({"a": lines}) == found
        assert read({name: b"".join(pieces) for name, pieces in convokit.write(found)}) == found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(st.text("@©“é€<\x15 a", max_size=5))
def test_text_is_decoded_whatever_it_begins_with(encoding, start):
    text = f"{start} you’re at the café"
    assert InputFile("a", io.BytesIO(text.encode(encoding))).text() == text


@given(talks(WORDS + SIGNS))
def test_a_ranking_row_keeps_its_messages_and_distractors(talk):
    texts = [text for _, text in talk]
    row = "".join(f"{text} __eou__ __eot__ " for text in texts), "yes __eou__", f"{texts[0]} __eou__"
    (found,) = read({"a": rows("Context,Ground Truth Utterance,Distractor_0", [row]).encode()})
    assert [turn.text for turn in found.turns] == [*texts, "yes"]
    assert found.turns[-1].distractors == (texts[0],)


@given(st.text("😀é a", max_size=8), st.booleans())
def test_a_span_finds_its_you_whether_it_counts_code_points_or_utf16_units(before, in_units):
    start = len(f"{before} ".encode("utf-16-le")) // 2 if in_units else len(before) + 1
    task = {"text": f"{before} you", "label": [[start, start + 3, "generic"]]}
    (found,) = read({"a1.jsonl": json.dumps(task).encode()})
    assert [(label.start, label.annotator) for label in found.turns[0].labels] == [(len(before) + 1, "a1")]


@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_words_align_with_the_text_that_they_make(words):
    text = ", ".join(words)
    spans = align(text, words)
    assert [text[start:end] for start, end in spans] == words
    assert spans == sorted(set(spans))
