"""Timings of the "you" classifiers: Table 3, prediction in bulk, and the encoder beside a plain loop."""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import msgspec
import torch
from transformers import AutoModel, AutoTokenizer

from annotation.formats.reader import read
from benchmarks.ami import labelled_meetings
from benchmarks.timing import header, row, seconds
from modeling.dialogue import Conversation, Turn
from modeling.pretrained import ENCODERS, load_encoder
from modeling.you.embedding import embed
from modeling.you.examples import Example, examples_in
from modeling.you.passages import passages
from tests.installation import Installation

Row = tuple[str, float, str]  # what, seconds, remark
PLAIN_BATCH = 16


def timed_command(site: Installation, *arguments: object) -> tuple[float, str]:
    """From start to exit, with its peak memory as Linux counts it."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(site.command(*arguments), env=site.environment, stdout=quiet, stderr=quiet)
    # Not wait4's figure, which would include the memory of this process at the fork.
    peak = 0
    while process.poll() is None:
        lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
        peak = next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), peak)
        time.sleep(0.02)
    assert process.returncode == 0, f"deixis {arguments[0]} failed"
    return time.perf_counter() - start, f"{peak / 1024:,.0f} MB"


def write_chats(source: Path, target: Path, wanted: int) -> int:
    """The conversations over and over, under new speakers' names, until they hold enough mentions."""
    mentions = 0
    with target.open("wb") as file:
        for copy in count():
            for chat in read(source):
                turns = [Turn(f"{turn.speaker}-{copy}", turn.text) for turn in chat.turns]
                file.write(msgspec.json.encode(Conversation(id=f"{chat.id}-{copy}", turns=turns)) + b"\n")
                mentions += sum(len(turn.mentions) for turn in chat.turns)
                if mentions >= wanted:
                    return mentions
    raise AssertionError


def commands(ami: Path, chats: Path, wanted: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        site, file = Installation(Path(folder, "home")), Path(folder, "chats.jsonl")
        mentions = write_chats(chats, file, wanted)
        site.json("import", ami, "--corpus", "ami")
        site.json("import", file, "--corpus", "chats")
        yield "`report` on AMI: Tables 1 and 3, and the errors", *timed_command(site, "report", "ami")
        for run, model in enumerate(("svm", "svm-lexical"), 1):
            yield f"`train` {model} on AMI", *timed_command(site, "train", "ami", "--model", model)
            yield (
                f"`predict` {mentions:,} mentions, {model}",
                *timed_command(site, "predict", run, file, "--json"),
            )
            yield (
                f"`apply` to {mentions:,} mentions, {model}",
                *timed_command(site, "apply", run, "--corpus", "chats"),
            )


def encoder(examples: list[Example], name: str) -> Iterator[Row]:
    """The plain loop gives each mention its own passage, and takes float32 batches in reading order."""
    load_encoder(name).embed(["Warm up."])
    tokenizer, network = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    @torch.inference_mode()
    def plain(texts: list[str]) -> None:
        for start in range(0, len(texts), PLAIN_BATCH):
            batch = tokenizer(texts[start : start + PLAIN_BATCH], padding=True, return_tensors="pt")
            network(**batch, output_hidden_states=True)

    plain(["Warm up."])
    own = [passage.text for example in examples for passage in passages([example])]
    shared = [passage.text for passage in passages(examples)]
    precision = str(load_encoder(name).network.dtype).removeprefix("torch.")
    times = {
        "plain transformers loop": seconds(lambda: plain(own)),
        "the same loop on Deixis's shared passages": seconds(lambda: plain(shared)),
        f"Deixis ({precision})": seconds(lambda: embed(examples, name)),
    }
    for what, taken in times.items():
        speed = f"{len(examples) / taken:,.1f} a second, {times['plain transformers loop'] / taken:.1f}×"
        yield f"Encode {len(examples)} mentions: {what}", taken, speed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.classifiers", description=__doc__)
    parser.add_argument("ami", type=Path, help="the AMI corpus, with its youUsages")
    parser.add_argument("chats", type=Path, help="conversations to predict on, in any format")
    parser.add_argument("--quick", action="store_true", help="2,000 mentions, and a small encoder")
    options = parser.parse_args()
    examples = examples_in(labelled_meetings(options.ami))[: 20 if options.quick else 200]
    rows = [
        *commands(options.ami, options.chats, 2000 if options.quick else 100_000),
        *encoder(examples, ENCODERS[-1 if options.quick else 0]),
    ]
    print(header(f"On {os.cpu_count()} cores", "Seconds", "Peak memory, or speed"))
    for what, taken, remark in rows:
        print(row(what, f"{taken:.1f}", remark))


if __name__ == "__main__":
    main()
