import gzip
import io
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats import limits
from annotation.formats.archives import Source, sources_at
from annotation.formats.base import Reading
from annotation.formats.reader import formats, read_sources
from modeling.errors import InputError

ROW = "2010-01-02T03:04:00.000Z\t{}\t\t{}\n"
DIALOGS = {
    f"dialogs/{n}/1.tsv": (ROW.format("A", f"can you see {n}") + ROW.format("B", "yes")).encode()
    for n in (3, 4)
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


PACKINGS = [
    zipped,
    tarred,
    lambda files: tarred(files, "w:bz2"),
    lambda files: tarred({"a.zip": zipped(files)}, "w"),
]


@pytest.mark.parametrize("pack", PACKINGS)
def test_an_archive_reads_as_its_folder(load, pack):
    conversations = load(
        {"download": pack(DIALOGS | {"__MACOSX/dialogs/._1.tsv": b"\0\5", ".DS_Store": b"\0"})}
    )
    assert not load.reading.skips
    assert conversations == load(DIALOGS)
    assert [(c.id, c.group) for c in conversations] == [("3/1", "2010-01-02"), ("4/1", "2010-01-02")]


@pytest.mark.parametrize("pack", [*PACKINGS[:3], lambda files: gzip.compress(files["a.jsonl"])])
def test_a_file_too_large_to_hold_is_streamed_with_rising_progress(monkeypatch, pack):
    monkeypatch.setattr(limits, "HEAD", 70_000)
    lines = [
        f'{{"id": "{n}", "turns": [{{"speaker": "A", "text": "é {hash(str(n))}"}}]}}\n' for n in range(9000)
    ]
    content, reading = pack({"a.jsonl": "".join(lines).encode()}), Reading()
    seen = [
        (c.id, reading.file.fraction())
        for c in read_sources([Source("a", len(content), lambda: io.BytesIO(content))], reading)
    ]
    assert [key for key, _ in seen] == [str(n) for n in range(9000)]
    fractions = [fraction for _, fraction in seen]
    assert fractions == sorted(fractions)
    assert 0.9 < fractions[-1] <= 1


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../1.tsv", "/1.tsv", "a/../../1.tsv", "C:\\1.tsv"])
def test_a_path_that_escapes_is_refused(load, pack, name):
    with pytest.raises(InputError, match="leads outside"):
        load({"a": pack({name: b"x"})})


@pytest.mark.parametrize("pack", PACKINGS)
def test_an_archive_that_unpacks_to_too_much_is_refused(load, monkeypatch, pack):
    monkeypatch.setattr(limits, "WHOLE_FILE", 10_000)
    monkeypatch.setattr(limits, "EXPANSION", 20)
    with pytest.raises(InputError, match="unpacks to too much"):
        load({"a": pack({"a.txt": b" " * 1_000_000})})


def test_a_bomb_is_refused_before_any_of_it_is_read(monkeypatch):
    monkeypatch.setattr(limits, "HEAD", 70_000)
    monkeypatch.setattr(limits, "WHOLE_FILE", 2_000_000)
    content = gzip.compress(b'{"turns": [{"speaker": "A", "text": "you"}]}\n' * 400_000)
    with pytest.raises(InputError, match="unpacks to too much"):
        next(read_sources([Source("a.gz", len(content), lambda: io.BytesIO(content))], Reading()))


def test_a_folder_is_listed_as_it_is_read_and_a_ring_of_links_is_not_followed(tmp_path):
    (tmp_path / "3").mkdir()
    (tmp_path / "3" / "ring").symlink_to(tmp_path)
    for name in "2", "1", ".hidden":
        (tmp_path / "3" / f"{name}.tsv").write_text(ROW.format("A", "hi"))
    (source,) = sources_at([tmp_path])
    assert source.size == 2 * len(ROW.format("A", "hi"))
    assert [found.id for found in read_sources([source], Reading())] == ["3/1", "3/2"]


def test_a_zip_whose_unpacking_cannot_be_bounded_is_refused(load):
    with pytest.raises(InputError, match="unusual compression"):
        load({"a.zip": zipped(DIALOGS, zipfile.ZIP_BZIP2)})


def test_archives_nested_too_deep_are_refused(load):
    content = b"A: hello"
    for _ in range(limits.NESTING + 1):
        content = gzip.compress(content)
    with pytest.raises(InputError, match="deep"):
        load({"a.gz": content})


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_download_cut_short_is_refused(load, pack):
    with pytest.raises(InputError, match="damaged or cut short"):
        load({"a": pack(DIALOGS)[:-6]})


def test_xml_entities_are_refused(load):
    with pytest.raises(InputError, match="entities"):
        load({"a.eaf": '<!DOCTYPE a [<!ENTITY e "x">]><ANNOTATION_DOCUMENT>&e;</ANNOTATION_DOCUMENT>'})


PIECES = [
    *(
        '{"turns":',
        '{"messages":[{',
        '"annotations":[',
        '"reply-to":',
        '"label":[',
        '"text":"you"',
        "speaker,text,label",
    ),
    *(
        "WEBVTT",
        "00:01.000 --> 00:02.000",
        "@Begin",
        "*A:",
        "A: you",
        "<ANNOTATION_DOCUMENT>",
        "ooTextFile TextGrid",
    ),
    *(
        "\n",
        "\t",
        ",",
        '"',
        "{",
        "}",
        "[",
        "]",
        "1",
        "null",
        "\0",
        "é",
        "generic",
        "m-c1_1_2,",
        "Context,Utterance,Label",
    ),
]


@pytest.mark.parametrize("format", ["", *formats()])
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_content_is_read_or_refused_with_a_message(format, pieces):
    content = "".join(pieces).encode()
    try:
        found = list(
            read_sources([Source("a.txt", len(content), lambda: io.BytesIO(content))], Reading(format))
        )
    except InputError as error:
        found = str(error)
    assert "a.txt" in found if isinstance(found, str) else all(c.id and c.turns for c in found)
