"""Labels from spreadsheets and other tools."""

import json

import pytest

from annotation import gold
from annotation.formats.archives import sources_at
from annotation.importing.importer import import_files
from annotation.models import Corpus
from modeling.errors import InputError
from tests.corpora import make_corpus, talk

pytestmark = pytest.mark.django_db

TEXT = "😀😀😀 can you tell when you are done"  # mentions at 8 and 22; a browser counts 11 and 25
EXPECTED = [(8, "singular"), (22, "generic")]


def span(start, sense):
    return {"start": start, "end": start + 3, "labels": [sense]}


SPANS = [span(11, "Singular"), span(25, "generic")]
FILES = {
    "long.csv": ("a1", "conversation;turn;start;coder;label\nc1;2;8;a1;Singular\nc1;2;22;a1;gen\n"),
    "wide.csv": ("a1", f"conversation,text,a1\nc1,{TEXT},singular\nc1,{TEXT},generic\n"),
    "pandas.csv": ("a1", "conversation,turn,start,a1\nc1,2.0,8.0,singular\nc1,2.0,22.0,generic\n"),
    "choices.csv": (
        "Label Studio user 7",
        f"annotation_id,annotator,reading,text\n1,7,singular,{TEXT}\n2,7,generic,{TEXT}\n",
    ),
    "a1.csv": ("a1", f"text,start,end,label\n{TEXT},8,11,singular\n{TEXT},22,25,generic\n"),
    "a1.jsonl": (
        "a1",
        json.dumps({"id": 1, "text": TEXT, "label": [[11, 14, "singular"], [25, 28, "generic"]]}),
    ),
    "studio.json": (
        "Label Studio user 7",
        json.dumps(
            [
                {
                    "id": 1,
                    "data": {"text": TEXT},
                    "annotations": [
                        {
                            "completed_by": 7,
                            "updated_at": "2024-01-01T10:00:00Z",
                            "result": [{"value": one} for one in SPANS],
                        },
                        {"completed_by": 8, "was_cancelled": True, "result": []},
                    ],
                }
            ]
        ),
    ),
    "min.json": (
        "a1",
        json.dumps([{"id": 1, "annotation_id": 1, "annotator": "a1", "text": TEXT, "label": SPANS}]),
    ),
    "studio.csv": (
        "a1",
        f'annotator,id,label,text\na1,1,"{json.dumps(SPANS).replace(chr(34), chr(34) * 2)}",{TEXT}\n',
    ),
}


@pytest.fixture
def bring(tmp_path):
    def run(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return import_files(None, "talk", sources_at([tmp_path / name]))

    return run


def labels():
    rows = gold.current_labels(Corpus.objects.get()).order_by("mention")
    return list(rows.values_list("annotator__name", "mention__start", "sense"))


@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize("name", FILES)
def test_labels_reach_their_mentions_once_with_their_annotator(bring, name, stored):
    annotator, content = FILES[name]
    if stored:
        make_corpus([talk("A: hello", f"B: {TEXT}", id="c1")])
    elif name in ("long.csv", "pandas.csv"):
        with pytest.raises(InputError, match="nothing to make one from"):
            bring(name, content)
        return
    report = bring(name, content)
    assert (report.conversations, report.labels) == (0 if stored else 1, 2)
    assert not any(bring(name, content).added.values())
    assert labels() == [(annotator, *label) for label in EXPECTED]


def test_what_cannot_be_placed_is_reported_by_line(bring):
    make_corpus([talk("A: thank you", "B: are you in", id="c1"), talk("A: thank you", id="c2")])
    report = bring(
        "a1.csv", "text,label\nthank you,singular\nare you in,plural\nare you in,both\nno form,generic\n"
    )
    assert labels() == [("a1", 4, "plural")]
    reasons = {skip.line: skip.reason for skip in report.skips}
    assert "several utterances" in reasons[2]
    assert "six classes" in reasons[4]
    assert "you-form" in reasons[5]


def test_a_sheet_finds_its_utterance_after_a_word_processor_has_been_at_it(bring):
    make_corpus([talk('A: you\'re "in" now', id="c1")])
    report = bring("a1.csv", "text,label\nyou’re “in”\xa0now,singular\n")
    assert (report.conversations, labels()) == (0, [("a1", 0, "singular")])


def test_two_annotators_copies_of_a_sheet_label_the_same_mention(tmp_path):
    for name, sense in ("a1", "singular"), ("a2", "plural"):
        (tmp_path / f"{name}.csv").write_text(f"speaker,text,label\nA,are you in,{sense}\nB,yes,\n")
    report = import_files(None, "talk", sources_at([tmp_path]))
    assert (report.mentions, sorted(labels())) == (1, [("a1", 4, "singular"), ("a2", 4, "plural")])


def test_a_label_for_a_whole_turn_passes_over_fillers(bring):
    bring("a1.csv", 'speaker,text,label\nA,"you know, you take your time",generic\n')
    assert labels() == [("a1", 10, "generic"), ("a1", 19, "generic")]
