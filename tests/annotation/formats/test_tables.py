import csv
import io

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats import limits
from annotation.formats.archives import Source
from annotation.formats.base import Reading
from annotation.formats.reader import read_sources
from modeling.errors import InputError

ROWS = [
    ["Conversation ID", "Speaker", "Message"],
    ["1", "A", "You’re early; is the café open?"],
    ["2", "C", 'Say "when", please'],
    ["1", "B", "Yes,\nit is"],
]
SAID = [["A: You’re early; is the café open?", "B: Yes,\nit is"], ['C: Say "when", please']]


def written(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def workbook(rows, far=None):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"strings_to_numbers": True}) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Talk")
        for number, row in enumerate(rows, 2):
            sheet.write_row(number, 1, row)
        if far:
            sheet.write(*far, "x")
    return buffer.getvalue()


SAVED = {
    "clean": written(ROWS),
    "semicolons": "sep=;\n" + written(ROWS, ";"),
    "excel unicode text": written(ROWS, "\t").encode("utf-16"),
    "windows": written(ROWS).encode("cp1252"),
    "byte-order mark": written(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "title and gaps": written(
        [["Calls, May", "", ""], [], [h.upper() for h in ROWS[0]], ["", "", ""], *ROWS[1:], []]
    ),
    "header again": written([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "columns reordered": written([row[::-1] for row in ROWS]),
    "workbook": workbook([["Calls"], *ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it(load, said, way):
    assert said({"calls": SAVED[way]}) == SAID
    assert [conversation.id for conversation in load({"calls": SAVED[way]})] == ["1", "2"]


@given(
    st.lists(st.text("ab ,;\t|\"'\n’é", min_size=1).map(lambda text: f"a{text}b"), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_text_survives_any_separator_and_encoding(texts, separator, encoding):
    content = written([["speaker", "text"], *(["A", text] for text in texts)], separator).encode(encoding)
    (found,) = read_sources([Source("a", len(content), lambda: io.BytesIO(content))], Reading())
    assert [turn.text for turn in found.turns] == texts


def test_unknown_or_missing_headers_are_guessed_from_the_cells(said):
    rows = "1,A,can you hear me\n2,B,yes I can hear\n3,A,good to know\n"
    expected = [["A: can you hear me", "B: yes I can hear", "A: good to know"]]
    assert said({"a.csv": "nr,wer,was\n" + rows}) == said({"a.csv": rows}) == expected


def test_a_guess_can_be_corrected(said):
    table = {"a.csv": "speaker,text,english\nA,hallo,hello you\n"}
    assert said(table, columns={"text": "English", "speaker": ""}) == [["unknown: hello you"]]
    with pytest.raises(InputError, match="The columns are speaker, text, english"):
        said(table, columns={"text": "words"})


def test_in_a_folder_a_table_of_metadata_is_not_taken_for_talk(load):
    found = load({"a.csv": written(ROWS), "meta.csv": "no,topic,prompt\n1,cars,talk about your car\n"})
    assert (len(found), [skip.file for skip in load.reading.skips]) == (2, ["in/meta.csv"])


def test_typed_tables(said):
    assert said({"a.csv": "speaker, text\nA, well, you know\n"}) == [["A: well, you know"]]
    assert said({"a.tsv": 'speaker\ttext\nA\t"open\n\tmore\nB\t"so" you say\n'}) == [
        ['A: "open', "A: more", 'B: "so" you say']
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('speaker,text\nA,ok\nB,"open\nA,lost\n', "line 3: A quotation mark"),
        ("text,speaker\nwell, yes,A\n", "line 2: The row has 3 cells"),
        ("speaker,text,split\nA,ok,train\n".replace("ok,train", "ok,train\0" * 40), "No conversations"),
        (workbook(ROWS, far=(500_000, 100)), "may span up to"),
    ],
    ids=["quote", "cells", "binary", "extent"],
)
def test_what_is_ambiguous_is_refused_with_its_cause(load, content, message):
    with pytest.raises(InputError, match=message):
        load({"a.csv": content})


def test_a_large_table_must_keep_its_conversations_together(load, monkeypatch):
    monkeypatch.setattr(limits, "HEAD", 70_000)
    rows = "conversation,speaker,text\n" + "".join(f"{n // 2},A,hello there\n" for n in range(6000))
    assert len(load({"a.csv": rows})) == 3000
    with pytest.raises(InputError, match="line 6002: The rows of “0” are not together"):
        load({"a.csv": rows + "0,B,late\n"})


def test_start_is_a_time_unless_it_points_at_mentions(load):
    (found,) = load({"a.csv": 'speaker;start;end;text\nA;0:01,5;"62";can you\n'})
    assert (found.spoken, found.turns[0].start_time, found.turns[0].end_time) == (True, 1.5, 62)
