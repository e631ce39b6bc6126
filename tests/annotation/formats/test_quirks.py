"""The ways in which real files depart from the plainest form of their format."""

import json

import pytest
from praatio import textgrid

from modeling.errors import InputError
from tests.annotation.formats.test_archives import zipped
from tests.annotation.formats.test_readers import CUE, EAF, GRID, NITE, TIER, nite


def vtt(*texts):
    return {"a.vtt": "WEBVTT\n\n" + "".join(CUE.format(n, text, dot=".") for n, text in enumerate(texts, 1))}


def test_teams_times_without_leading_zeros(load):
    (found,) = load({"a.vtt": "WEBVTT\n\n0:0:2.90 --> 0:12:14.480\n<v Lee, Ann>Hello</v>\n"})
    assert [(t.speaker, t.start_time, t.end_time) for t in found.turns] == [("Lee, Ann", 2.09, 734.48)]


def test_zoom_names_may_be_anything_and_a_cue_may_have_none(said):
    lines = ["[Lab] Ann | Speech Group (she/her): Hi", "+1 555 0100: Hello", "+1 555 0100: It is this: rain"]
    assert said(vtt(*lines, "So the thing is: no")) == [[*lines, "unknown: So the thing is: no"]]


def test_subtitles_with_dashes_or_with_names_on_their_own_line(said):
    assert said(vtt("- Are you in?\n- Yes.", "Good.")) == [
        ["unknown: Are you in?", "unknown: Yes.", "unknown: Good."]
    ]
    assert said(vtt("(Ann)\na", "(Bo)\nb", "(Ann)\nc", "(Bo)\nd")) == [["Ann: a", "Bo: b", "Ann: c", "Bo: d"]]


def test_an_empty_cue_is_reported_by_its_line(load):
    load(vtt("A: one", "", "B: two"))
    assert [skip.line for skip in load.reading.skips] == [8]


@pytest.mark.parametrize(
    "text",
    [
        "Title: Budget\nDate: 3 May\n\nAnn: Look,\nthe thing is: rain\nBo: Yes.\n",
        "**Ann:** Look, the thing is: rain\n\n**Bo**: Yes.\n",
        "3/5/24, 9:07 PM - Ann: Look, the thing is: rain\n[03/05/2024, 21:08:00] Bo: Yes.\n",
        "[Ann]:\nLook, the thing is: rain\n[Bo]:Yes.\r",
    ],
)
def test_plain_text_as_people_type_and_paste_it(said, text):
    assert said({"a.txt": text}) == [["Ann: Look, the thing is: rain", "Bo: Yes."]]


def test_elan_takes_the_text_below_a_numbering_tier_and_leaves_gestures(load):
    numbered = TIER.format('TIER_ID="ref@A"', 1, "story.001").replace("N TIME", 'N ANNOTATION_ID="a1" TIME')
    below = '<TIER TIER_ID="{}" PARENT_REF="ref@A"><REF_ANNOTATION ANNOTATION_REF="a1">'
    below += "<ANNOTATION_VALUE>{}</ANNOTATION_VALUE></REF_ANNOTATION></TIER>"
    gesture = TIER.format('TIER_ID="A_gesture" PARTICIPANT="A"', 1, "nod")
    tiers = numbered + below.format("ft@A", "Bist du da?") + below.format("tx@A", "Are you in?") + gesture
    (turn,) = load({"a.eaf": EAF.format(tiers)})[0].turns
    assert (turn.speaker, turn.text, turn.start_time) == ("A", "Are you in?", 0.005)
    assert [skip.detail for skip in load.reading.skips] == ["A_gesture"]


def test_textgrids_of_one_recording_whose_tiers_have_one_name(load):
    files = {
        "v_nurse.TextGrid": GRID.format("Speaker", 1, "Hi"),
        "v_patient.TextGrid": GRID.format("Speaker", 5, "Yes"),
    }
    (found,) = load(files)
    assert (found.id, [turn.speaker for turn in found.turns]) == ("v", ["nurse", "patient"])
    assert len(load(files | {"v_nurse.TextGrid": files["v_nurse.TextGrid"].replace("9", "8")})) == 2


def test_the_swda_download_has_metadata_flagged_callers_and_laughs_within_units(load, said):
    calls = "conversation_no,topic_description,prompt,from_caller,to_caller\n7,CARS,TALK ABOUT YOUR CAR,1,2\n"
    units = "conversation_no,act_tag,caller,text\n7,sd,A,I went --\n7,x,A,<laughter>\n7,+@,@A,-- home. /\n"
    files = {"swda/swda-metadata.csv": calls, "swda/sw00utt/a.utt.csv": units, "swda/README": "Note: read\n"}
    assert said({"swda.zip": zipped(files)}) == [["A: I went home."]]
    assert ("swda/sw00utt/a.utt.csv", 3) in [(skip.file, skip.line) for skip in load.reading.skips]


def test_an_ami_act_that_points_nowhere_costs_no_words(load, said):
    files = {
        "M.A.words.xml": NITE.format('<w nite:id="a0">Hi</w>'),
        "M.A.dialog-act.xml": NITE.format(nite("dact", "ami_da_4", "id(a0)..id(a9)")),
    }
    assert said(files) == [["A: Hi"]]
    assert list(load.reading.skipped) == ["An act or label points at missing words"]


@pytest.mark.parametrize(
    "layout",
    [
        "{t}\tA\t\thi\r{t}\tB\tA\tyes\r",
        "Log;;;\n{t};A;;hi\n{t};B;A;yes\n",
        '"{t}"\t"A"\t""\t"hi"\n"{t}"\t"B"\t"A"\t"yes"',
    ],
)
def test_an_ubuntu_dialogue_saved_another_way(said, layout):
    assert said({"1.tsv": layout.format(t="2010-01-02T03:04:00.000Z")}) == [["A: hi", "B: yes"]]


def test_a_carriage_return_within_an_ubuntu_message_is_text(said):
    assert said({"1.tsv": "2010-01-02T03:04:00.000Z\tA\t\tone\rtwo\n"}) == [["A: one\rtwo"]]


def test_a_spaced_header_is_not_a_dialogue(said):
    assert said({"a.csv": "folder, dialogueID, date, from, to, text\n3, 1.tsv, 2010, A, , hi\n"}) == [
        ["A: hi"]
    ]


def test_a_ranking_row_without_a_response_is_reported_and_distractors_keep_their_numbers(load):
    rows = "Distractor_1,Distractor_0,Context,Ground Truth Utterance\nc,b,hi __eou__,a\nTotal,,,\n"
    (found,) = load({"test.csv": rows})
    assert (found.turns[-1].distractors, load.reading.skips[0].line) == (("b", "c"), 3)


def test_a_convokit_folder_with_nan_in_its_metadata(load):
    one = {"id": "u", "conversation_id": "c", "speaker": "A", "text": "hi", "meta": {"turns": float("nan")}}
    files = {"utterances.jsonl": json.dumps(one), "conversations.json": '{"c": {"meta": {"split": "val"}}}'}
    (found,) = load(files | {"speakers.json": '{"A": {}}', "corpus.json": "{}", "index.json": "{}"})
    assert (found.id, found.split, load.reading.skips) == ("c", "dev", [])


def test_messenger_exports_run_backwards_and_may_cut_an_emoji_in_half(said):
    messages = [
        {"sender_name": "B", "timestamp_ms": 2, "content": "yes \ud83d", "reply_to": 1},
        {"sender_name": "A", "timestamp_ms": 1, "content": "hi 😀 \\ud83d"},
    ]
    assert said({"a.json": json.dumps({"messages": messages})}) == [["A: hi 😀 \\ud83d", "B: yes \ufffd"]]


def test_label_studio_spans_belong_to_the_text_that_they_quote(load):
    value = {"start": 4, "end": 7, "text": "you", "labels": ["plural"]}
    data = {"before": "a much longer turn than this one", "target": "are you in", "turns": 2}
    tasks = [{"annotations": [{"completed_by": {"email": "a1"}, "result": [{"value": value}]}], "data": data}]
    (turn,) = load({"a.json": json.dumps(tasks)})[0].turns
    assert (turn.text, turn.labels[0].annotator) == ("are you in", "a1")


def test_exchange_keys_in_another_case_are_read_and_unknown_ones_reported_once(load):
    line = '{"Split": "test", "turns": [{"speaker": "A", "text": "hi", "lables": []}]}\n'
    assert [found.split for found in load({"a.jsonl": line * 2})] == ["test", "test"]
    assert [(skip.line, skip.detail) for skip in load.reading.skips] == [(1, "lables")]


GOOD = '{"turns": [{"speaker": "A", "text": "hi"}]}'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{GOOD}\n{GOOD[:-1]}\n{GOOD}\n", "line 2: This is not valid JSON"),
        (f"// exported today\n{GOOD}\n{GOOD}\n", "line 1: This is not valid JSON"),
        (f'[\n{GOOD},\n{{"turns": [{{"text": ""}}]}}\n]', "line 3: .*`speaker`"),
        (f"[{GOOD},\n{GOOD}", "line 2: This is not valid JSON"),
        (f"{GOOD}\n7\n", "line 2: Expected a JSON object"),
        ("conversation,turn,a1\nc,1,generic\nc,2,generic\nc,n/a,plural\n", "“n/a” is not a whole number"),
        ("speaker,text,split\nA,one,train\nB,two,test\n", "line 3: .*different splits"),
        (zipped({"word/document.xml": "<w/>"}), "Word files are not read"),
    ],
    ids=range(8),
)
def test_a_fault_is_named_with_its_line(load, content, message):
    with pytest.raises(InputError, match=message):
        load({"a": content})


def test_what_a_table_cannot_give_is_reported(load):
    (found,) = load({"a.csv": "speaker,text,start (ms),label\nA,hi,1500,greeting\nB,yes,soon,answer\n"})
    assert [turn.start_time for turn in found.turns] == [1.5, None]
    assert [skip.detail for skip in load.reading.skips] == ["greeting", "soon"]


def test_files_that_need_a_guess_read_the_same_in_an_archive(said):
    table = "nr,wer,was\n1,A,can you hear me\n2,B,yes I can hear\n"
    assert said({"a.zip": zipped({"a.csv": table})}) == said({"a.csv": table})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_file_too_large_to_hold_may_have_any_encoding(load, monkeypatch, encoding):
    monkeypatch.setattr("annotation.formats.limits.HEAD", 70_000)
    table = "speaker,text\n" + "A,you’re at the café’’’\n" * 4000
    assert {turn.text for turn in load({"a.csv": table.encode(encoding)})[0].turns} == {
        "you’re at the café’’’"
    }


@pytest.mark.parametrize(
    ("written", "end", "texts"),
    [
        (['"yes, do"', '"run ""ls"""', "ok"], "\r\n", ["yes, do", 'run "ls"', "ok"]),
        (['"yes, do"', "ok"], "\n", None),
        (['"yes, do"', "well, ok"], "\r\n", None),
        (['"ls"', "ok"], "\r\n", None),
    ],
)
def test_excels_quotes_leave_an_ubuntu_dialogue_and_its_own_stay(load, written, end, texts):
    (found,) = load({"1.tsv": "".join(f"2010-01-02T03:04:00.000Z\tA\t\t{text}{end}" for text in written)})
    assert [turn.text for turn in found.turns] == (texts or written)


@pytest.mark.parametrize("form", ["short_textgrid", "long_textgrid"])
def test_a_textgrid_cut_at_any_line_is_refused(load, tmp_path, form):
    grid = textgrid.Textgrid()
    for name in "AB":
        grid.addTier(textgrid.IntervalTier(name, [(1, 2, "you"), (3, 4, "too")], 0, 4))
    grid.save(str(tmp_path / "whole"), form, includeBlankSpaces=True)
    lines = (tmp_path / "whole").read_text().strip().splitlines(keepends=True)
    assert len(load({"a.TextGrid": "".join(lines)})[0].turns) == 4
    for count in range(2, len(lines)):
        with pytest.raises(InputError, match=r"well-formed|cut short"):
            load({"a.TextGrid": "".join(lines[:count])})
