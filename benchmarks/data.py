"""Import, a filtered list and export of 100,000 labelled mentions, over HTTP, beside Label Studio."""

import argparse
import csv
import io
import statistics
import tempfile
from pathlib import Path

from benchmarks.peers.items import labelled_once, peer_items, senses, write
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.served import Served
from benchmarks.timing import beside, header, repeated, row, seconds, shown

# From common to rare. Each is asked for once, so that no answer can be remembered; the first only warms up.
WORDS = ("get", "the", "can", "have", "know", "need", "update", "driver", "meeting", "keyboard")
PAGE = 50


def of_deixis(folder: Path, count: int) -> dict[str, float]:
    file, words = write(folder / "mentions.jsonl", labelled_once(count)), iter(WORDS)
    with Served(folder / "deixis") as deixis:

        def search() -> None:
            query = {"q": next(words), "page_size": PAGE, "count": "all"}
            assert deixis.call("GET", "corpora/1/mentions/", params=query)["results"]

        files = {}

        def export(format: str) -> None:
            files[format] = deixis.call("GET", "corpora/1/export/", params={"export": format})

        taken = {
            "import": seconds(lambda: deixis.upload(file, "mentions")),
            "list": statistics.median(repeated(search, len(WORDS) - 1)),
            "json": seconds(lambda: export("jsonl")),
            "csv": seconds(lambda: export("csv")),
        }
    assert files["jsonl"].count(b'"annotator"') >= count
    assert sum(1 for _ in csv.DictReader(io.StringIO(files["csv"].decode(), newline=""))) >= count
    return taken


def of_label_studio(count: int) -> dict[str, float]:
    tasks, words, files = LabelStudio.tasks(peer_items(count), senses()), iter(WORDS), []
    with LabelStudio.prepared(0) as peer:

        def search() -> None:
            assert peer.search(next(words), PAGE)

        taken = {
            "import": seconds(lambda: peer.upload(tasks)),
            "list": statistics.median(repeated(search, len(WORDS) - 1)),
            "json": seconds(lambda: files.append(peer.export())),
        }
    assert files[0].count(b'"from_name"') == count
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.data", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="1,000 mentions")
    count = 1000 if parser.parse_args().quick else 100_000
    with tempfile.TemporaryDirectory() as folder:
        own = of_deixis(Path(folder), count)
    peer = of_label_studio(count)
    print(header(f"At {count:,} mentions, each with a label", "Deixis", LabelStudio.title()))
    for title, ours, theirs in (
        ("Import", "import", "import"),
        (f"First {PAGE} with a word, and their count, median", "list", "list"),
        ("Export as JSON", "json", "json"),
        ("Export as CSV, with context, beside the same JSON", "csv", "json"),
    ):
        print(row(title, shown(own[ours]), beside(peer[theirs], own[ours])))


if __name__ == "__main__":
    main()
