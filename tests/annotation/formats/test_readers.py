import json
from collections import Counter

import pytest

from annotation.formats.reader import read, read_text
from annotation.formats.swda import cluster
from modeling.errors import InputError

NITE = '<?xml version="1.0"?><nite:root xmlns:nite="http://nite.sourceforge.net/">{}</nite:root>'


def nite(tag, kind, words):
    return f'<{tag}><nite:pointer href="t.xml#id({kind})"/><nite:child href="w.xml#{words}"/></{tag}>'


def test_ami_merges_speakers_by_time_and_puts_labels_on_their_words(load):
    a = (
        '<w nite:id="a0" starttime="5" endtime="6">So</w><gap nite:id="a1"/><w nite:id="a2">you\'re</w>'
        '<w nite:id="a3" starttime="7" endtime="8">in</w><w nite:id="a4" punc="true">?</w>'
    )
    (meeting,) = load(
        {
            "words/XX1000a.A.words.xml": NITE.format(a),
            "words/XX1000a.B.words.xml": NITE.format('<w nite:id="b0" starttime="1" endtime="2">Hi</w>'),
            "acts/XX1000a.A.dialog-act.xml": NITE.format(nite("dact", "ami_da_5", "id(a0)..id(a4)")),
            "you/XX1000a.A.you.xml": NITE.format(nite("you-usage", "you_121", "id(a2)")),
        }
    )
    assert [(t.speaker, t.text, t.act) for t in meeting.turns] == [
        ("B", "Hi", ""),
        ("A", "So you're in?", "el.inf"),
    ]
    assert [(label.start, label.end, label.label) for label in meeting.turns[1].labels] == [(3, 9, "plural")]
    assert (meeting.group, meeting.turns[1].end_time) == ("XX1000", 8)


def test_swda_cleans_markup_joins_continuations_and_aligns_tags(load):
    rows = """conversation_no,act_tag,caller,text,pos
7,sd^e,A,"{F Uh, } [ you, + {D you know, } --","Uh/UH ,/, [ you/PRP ] ,/, you/PRP know/VBP ,/, --/:"
7,b,B,# Right. # <laughter> /,
7,x,B,<<bell>>.,
7,+,A,"-- you ] can't (( sail )) . / *[[check]]",you/PRP ca/MD n't/RB sail/^VB ./.
"""
    first, second = load({"a.csv": rows})[0].turns
    assert (first.text, first.act, first.raw_act, second.text) == (
        "Uh, you, you know, you can't sail.",
        "sd",
        "sd^e",
        "Right.",
    )
    assert [mention.marker for mention in first.mentions] == [False, True, False]
    tagged = [f"{first.text[word.start : word.end]}/{word.pos}" for word in first.words]
    assert tagged[-5:] == ["you/PRP", "ca/MD", "n't/RB", "sail/VB", "./."]


def test_swda_tags_cluster_as_in_the_coders_manual():
    raw = "qy^d qy^d^t qr^t nn^e ny^e sd(^q) ^q ^2^g sv;sd fe co nd o@ %".split()  # noqa: SIM905
    assert " ".join(map(cluster, raw)) == 'qy^d qy qy ng na sd ^q ^2 sv ba oo_co_cc arp_nd fo_o_fw_"_by_bc %'


def test_mrda_needs_both_of_its_files(load):
    files = {
        "m.dadb": "1.5,3,Bxx001-c1_1_3,A,1.5+2+so|XXXX+XXXX+{@reject@}|2+3+you,fg|qy^d.%-,Bxx001-c1,s1,,\n",
        "m.trans": "Bxx001-c1_1_3,so | @reject@ you ?==,so you\n",
    }
    (turn,) = load(files)[0].turns
    assert (turn.speaker, turn.text, turn.act, turn.words[1].start_time) == ("s1", "so you?", "qy", 2)
    with pytest.raises(InputError, match="together"):
        load({"m.dadb": files["m.dadb"]})


def test_ubuntu_tsv_has_no_quoting_and_only_newlines_end_a_row(said):
    rows = '2010-01-02T03:04:00.000Z\tA\t\t"open\x1c\x85 a\tb\r\n2010-01-02T03:05:00.000Z\tB\tA\t\r\n'
    assert said({"1.tsv": rows}) == [['A: "open\x1c\x85 a\tb', "B: "]]


def test_kaggle_ids_repeat_across_folders(load):
    rows = "folder,dialogueID,date,from,to,text\n3,1.tsv,2010-01-02,A,,a\\\n4,1.tsv,2010-01-02,B,A,\n"
    assert [(c.id, c.turns[0].text) for c in load({"a.csv": rows})] == [("3/1", "a\\"), ("4/1", "")]


def test_ranking_files(load, said):
    context = "hi __eou__ help __eou__ __eot__ with __eou__ __eot__ "
    train = f"Context,Utterance,Label\n{context},wifi __eou__,1.0\n{context},other __eou__,0\n"
    assert said({"a.csv": train}) == [
        ["A: hi", "A: help", "B: with", "A: wifi"],
        ["A: hi", "A: help", "B: with"],
    ]
    header = "Context,Ground Truth Utterance,Distractor_0"
    (found,) = load({"valid.csv": f"{header}\n{context},a __eou__ b __eou__,c __eou__\n"})
    assert (found.split, found.turns[-1].text, found.turns[-1].distractors) == ("dev", "a b", ("c",))


GRID = 'File type = "ooTextFile short"\n"TextGrid"\n\n0\n9\n<exists>\n1\n'
GRID += '"IntervalTier"\n"{}"\n0\n9\n1\n{}\n9\n"{}"\n'
EAF = """<ANNOTATION_DOCUMENT><TIME_SLOT TIME_SLOT_ID="1" TIME_VALUE="5"/>
<TIME_SLOT TIME_SLOT_ID="2" TIME_VALUE="9"/>{}</ANNOTATION_DOCUMENT>"""
TIER = '<TIER {}><ALIGNABLE_ANNOTATION TIME_SLOT_REF1="{}">'
TIER += "<ANNOTATION_VALUE>{}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></TIER>"
UTTERANCE = '{{"id": "{}", "root": "1", "reply_to": {}, "user": "{}", "text": "{}"}}\n'
CUE = "{}\n00:00:01{dot}000 --> 00:00:02{dot}000\n{}\n\n"
SAME_TALK = {
    "zoom": {
        "a": "WEBVTT\n\n" + CUE.format(1, "A: Can you\nhear me?", dot=".") + CUE.format(2, "B: Yes.", dot=".")
    },
    "teams": {
        "a": "WEBVTT\n\n" + CUE.format("x/1", "<v A>Can <i>you</i> hear&#32;me?</v><v.loud B>Yes.", dot=".")
    },
    "srt": {"a": CUE.format(1, "- A: Can you hear me?\n- B: Yes.", dot=",")},
    "text": {"a.txt": "Minutes\n[00:01] A: Can you\n  hear me?\n\nB (0:02): Yes.\n"},
    "irc": {"a.log": "[10:00] <A> Can you hear me?\n[10:01] <B> Yes.\n"},
    "chat": {
        "a": "@Begin\n*A:\t<Can you> [>] &=coughs\n\thear (.) me ? \x151_20\x15\n%com:\tno\n"
        "*C:\txxx .\n*B:\tYe:s@i .\n"
    },
    "textgrid": {
        "v_b.TextGrid": GRID.format("B", 5, "<UNSURE>Yes.</UNSURE>"),
        "v_a.TextGrid": GRID.format("A", 1, "Can you hear me?"),
    },
    "elan": {
        "a": EAF.format(
            TIER.format('PARTICIPANT="B"', 2, "Yes.")
            + TIER.format('PARTICIPANT="A"', 1, "Can you hear me?")
            + TIER.format('PARTICIPANT="A" PARENT_REF="x"', 1, "gloss")
            + TIER.format("", 1, "note")
        )
    },
    "convokit": {
        "utterances.jsonl": UTTERANCE.format(2, '"1"', "B", "Yes.")
        + UTTERANCE.format(1, "null", "A", "Can you hear me?")
    },
    "messages": {
        "a": json.dumps(
            {
                "messages": [
                    {"role": "system", "content": "Be brief."},
                    {"role": "user", "name": "A", "content": [{"type": "text", "text": "Can you hear me?"}]},
                    {"role": "assistant", "name": "B", "content": "Yes."},
                ]
            },
            indent=2,
        )
    },
    "exchange": {
        "a": json.dumps(
            [
                {
                    "id": 1,
                    "split": "Validation",
                    "turns": [
                        {"speaker": "A", "text": "Can you hear me?", "act": None},
                        {"speaker": "B", "text": "Yes."},
                    ],
                }
            ]
        )
    },
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("kind", SAME_TALK)
def test_one_talk_in_every_format(said, kind, encoding):
    ending = "\r\n" if encoding == "utf-16" else "\n"
    files = {name: text.replace("\n", ending).encode(encoding) for name, text in SAME_TALK[kind].items()}
    assert said(files) == [["A: Can you hear me?", "B: Yes."]]


def test_pasted_lines_without_speakers_alternate():
    (found,) = read_text("well, can you help\nyes, see http://example.org\n")
    assert [(turn.speaker, turn.role) for turn in found.turns] == [("A", "poster"), ("B", "responder")]


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ({"text": "hi"}, "missing required field `speaker`"),
        (
            {
                "speaker": "A",
                "text": "hi you",
                "labels": [{"start": 0, "end": 2, "annotator": "a", "label": "generic"}],
            },
            "not one you-form",
        ),
        (
            {
                "speaker": "A",
                "text": "you",
                "labels": [{"start": 0, "end": 9, "annotator": "a", "label": "generic"}],
            },
            "does not lie within",
        ),
        (
            {
                "speaker": "A",
                "text": "you",
                "labels": [{"start": 0, "end": 3, "annotator": "a", "label": "dual"}],
            },
            "“dual” is not a label",
        ),
        ({"speaker": "A", "text": "x" * 100_001}, "up to 100,000 characters"),
    ],
)
def test_a_faulty_exchange_line_is_named(load, turn, message):
    with pytest.raises(InputError, match=f"a.jsonl, line 2: .*{message}"):
        load({"a.jsonl": "\n" + json.dumps({"turns": [turn]})})


@pytest.mark.parametrize(
    ("path", "conversations"),
    [
        ("swda", 100),
        ("mrda", 2),
        ("transcripts", 5),
        ("ubuntu/dialogs", 181),
        ("ubuntu/dialogueText.csv", 3333),
        ("ubuntu/ranking-v2", 297),
    ],
)
def test_real_files(real_data, path, conversations):
    found = list(read(real_data / path))
    assert len({conversation.id for conversation in found}) == conversations
    if path == "swda":
        turns = [turn for conversation in found for turn in conversation.turns]
        assert not Counter("".join(turn.text for turn in turns)).keys() & set("{}[]<>#/+")
        assert all(m.start in {word.start for word in turn.words} for turn in turns for m in turn.mentions)
