"""A reply from a loaded model through the API, on an idle server and while it trains another model."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.served import Served
from benchmarks.timing import header, row, seconds, shown
from modeling.conversation.decoding import DECODER_TITLES
from tests.installation import Installation, wait_for

DECODERS = ("mmi", "top-p", "beam", "greedy")  # the first is the default
MODEL = "r-lda-conv"


def prepare(source: Path, home: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, home)
        return
    site = Installation(home)
    site.json("import", source, "--corpus", "talk")
    site.json("train", "talk", "--model", MODEL, "--set=epochs=1", "--set=ranking=false", "--set=encoder=")


def questions(deixis: Served, run: int, count: int) -> list[dict[str, Any]]:
    """The last turn of each of the first test conversations, which have the longest context."""
    talks = deixis.call("GET", f"runs/{run}/test-conversations/", params={"page_size": count})["results"]
    return [
        {"conversation": talk["id"], "cut": len(talk["turns"]) - 1, "role": talk["turns"][-1]["role"]}
        for talk in talks
    ]


def replies(deixis: Served, run: int, asked: list[dict[str, Any]], decoder: str, seed: int) -> np.ndarray:
    """Seconds and words [2, N]."""
    measured = []
    for question in asked:
        body = question | {"seed": seed, "decoding": {"decoder": decoder}}
        began = time.perf_counter()
        (reply,) = deixis.call("POST", f"runs/{run}/generate/", json=body)["responses"]
        measured.append((time.perf_counter() - began, len(reply["text"].split())))
    return np.transpose(measured)


def measure(deixis: Served, number: int, count: int) -> None:
    run = deixis.call("GET", f"runs/{number}/")
    asked = questions(deixis, number, count)
    first = seconds(lambda: replies(deixis, number, asked[:1], DECODERS[0], 0))
    idle = {decoder: replies(deixis, number, asked, decoder, 1) for decoder in DECODERS}

    settings = {"epochs": 200, "patience": 200, "ranking": False}
    order = {"corpus": run["corpus"], "model": "r-conv", "settings": settings}
    job = deixis.call("POST", "runs/", json=order)["id"]
    wait_for(lambda: deixis.job(job)["message"].startswith("Epoch"), 900)
    busy = {decoder: replies(deixis, number, asked, decoder, 2) for decoder in DECODERS}
    assert deixis.job(job)["state"] == "running"
    deixis.call("POST", f"jobs/{job}/cancel/")

    states = [f"{state}, {figure}" for state in ("Idle", "Training") for figure in ("median", "p95")]
    print(header(f"A reply from `{run['model']}`", "Words", *states, "Training ÷ idle"))
    for decoder in DECODERS:
        (quiet, words), (loaded, _) = idle[decoder], busy[decoder]
        cells = [shown(np.percentile(each, percent)) for each in (quiet, loaded) for percent in (50, 95)]
        ratio = np.median(loaded) / np.median(quiet)
        print(row(DECODER_TITLES[decoder], f"{words.mean():.0f}", *cells, f"{ratio:.1f}×"))
    print(f"\n{len(asked)} contexts. The first reply, which also loads the model, took {shown(first)}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.generation", description=__doc__)
    parser.add_argument(
        "source",
        type=Path,
        help=f"a file of conversations, on which {MODEL} is trained for an epoch; "
        "or a data folder (DEIXIS_HOME) with a trained run, which is copied",
    )
    parser.add_argument("--run", type=int, default=1, help="the run in that folder")
    parser.add_argument("--quick", action="store_true", help="5 contexts instead of 40")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        prepare(options.source, home := Path(folder, "deixis"))
        with Served(home) as deixis:
            measure(deixis, options.run, 5 if options.quick else 40)


if __name__ == "__main__":
    main()
