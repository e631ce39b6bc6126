"""Training and evaluation of R-Conv, beside plain PyTorch, on conversations in the exchange format."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
import torch

from benchmarks import training_plain as plain
from benchmarks.timing import seconds as timed
from modeling.conversation import artifact, ranking
from modeling.conversation.candidates import draw_examples
from modeling.conversation.compute import cores, multiplier, training_precision
from modeling.conversation.model import ConversationModel
from modeling.conversation.perplexity import turn_losses
from modeling.conversation.splits import Splits, divide
from modeling.conversation.vocabulary import END
from modeling.dialogue import Conversation
from modeling.models import Workspace, get_model

PAPER_SIZE = 216_000
Row = tuple[str, str, str, str]


def read(path: Path) -> list[Conversation]:
    return msgspec.json.Decoder(Conversation).decode_lines(path.read_bytes())


class Job:
    """One whole run, as a worker does it."""

    def __init__(
        self, name: str, conversations: list[Conversation], folder: Path, **settings: object
    ) -> None:
        self.curve: list[dict[str, float]] = []
        self.preparation, self._began = 0.0, time.perf_counter()
        model = get_model(name)
        workspace = Workspace(
            folder / name, 0, self._watch, folder / "cache", Path(tempfile.mkdtemp(dir=folder))
        )
        outcome = model.train(conversations, model.settings.parse(settings), workspace)
        self.seconds = time.perf_counter() - self._began
        self.speed = outcome.metrics["train_tokens_per_second"].figure.value

    def _watch(self, fraction: float, message: str, point: dict[str, float] | None = None) -> None:
        if message.startswith("Epoch") and not self.preparation:
            self.preparation = time.perf_counter() - self._began
        if point and "dev_perplexity" in point:
            self.curve.append(point)


def training(job: Job, model: ConversationModel, splits: Splits, network: plain.PlainRConv) -> Iterator[Row]:
    train, dev = (plain.batches(plain.sequences(model.encode(part))) for part in (splits.train, splits.dev))
    tokens = sum(int((batch != plain.PADDING).sum()) for batch, _ in train)
    epoch = timed(lambda: list(network.epoch(train)))
    target = network.perplexity(dev)
    yield (
        "Training, tokens a second",
        f"{job.speed:,.0f}",
        f"{tokens / epoch:,.0f}",
        f"{job.speed * epoch / tokens:.1f}x",
    )

    title = f"To dev perplexity {target:.1f}, plain PyTorch's after one epoch"
    if reached := next((point for point in job.curve if point["dev_perplexity"] <= target), None):
        ours = f"{reached['seconds']:.1f} s ({reached['dev_perplexity']:.1f})"
        yield title, ours, f"{epoch:.0f} s", f"{epoch / reached['seconds']:.1f}x"
    else:
        yield title, "not in three epochs", f"{epoch:.0f} s", ""
    title = "Three epochs: the whole job with an empty cache, against plain PyTorch's training alone"
    yield title, f"{job.seconds:.0f} s", f"{3 * epoch:.0f} s", f"{3 * epoch / job.seconds:.1f}x"

    if training_precision(model.device) == torch.bfloat16:
        steps, counts = network.epoch(train, bfloat16=True), []
        next(steps)
        seconds = timed(lambda: counts.extend(islice(steps, 40)))
        speed = sum(counts) / seconds
        title = "Training, tokens a second, if plain PyTorch uses bfloat16 autocast"
        yield title, f"{job.speed:,.0f}", f"{speed:,.0f}", f"{job.speed / speed:.1f}x"


def quickest(work: Callable[[], object]) -> float:
    return min(timed(work) for _ in range(3))


def evaluation(model: ConversationModel, splits: Splits, network: plain.PlainRConv) -> Iterator[Row]:
    corpus, (examples, _) = model.encode(splits.test), draw_examples(splits.test)
    examples = examples[:400]
    with cores() as spread:
        speed = len(corpus.tokens) / quickest(lambda: turn_losses(model.network, corpus, spread))
        ranked = quickest(lambda: ranking.in_context(model, corpus, examples, spread))
    conversations = plain.sequences(corpus)
    slow = len(corpus.tokens) / quickest(lambda: network.perplexity(plain.batches(conversations)))
    yield "Exact perplexity, tokens a second", f"{speed:,.0f}", f"{slow:,.0f}", f"{speed / slow:.1f}x"

    square = torch.randn(2048, 2048)
    by_onednn = multiplier(square, len(square))
    multiplies = [lambda: square @ square, lambda: by_onednn(square)] * 4
    limit = 2048**3 / min(map(timed, multiplies)) / model.network.output.weight.numel()
    title = "The same, against the limit set by the quicker of MKL's and oneDNN's float32 multiply"
    yield title, f"{speed:,.0f}", f"{limit:,.0f} (limit)", f"{speed / limit:.0%}"

    @torch.inference_mode()
    def afresh() -> None:
        for conversation, turn, candidates in examples:
            tokens, roles = conversations[conversation]
            cut = corpus.turn_starts[corpus.first_turns[conversation] + turn] - corpus.starts[conversation]
            replies = [torch.tensor([*model.vocabulary.encode(text), END]) for text in candidates]
            ten = [
                (torch.cat([tokens[:cut], r]), torch.cat([roles[:cut], roles[cut].expand(len(r))]))
                for r in replies
            ]
            network(*plain.padded(ten), first=cut)

    slow = quickest(afresh)
    title = f"Recall@K on {len(examples)} examples, against reading the context for each candidate"
    yield title, f"{ranked:.1f} s", f"{slow:.1f} s", f"{slow / ranked:.1f}x"


def conditions(conversations: list[Conversation], folder: Path, alone: Job) -> Iterator[Row]:
    brief = {"epochs": 1, "ranking": False}
    first = Job("lda-conv", conversations, folder / "topics", **brief)
    second = Job("r-lda-conv", conversations, folder / "topics", **brief)
    yield "Before training starts: the first topic model", f"{first.preparation:.1f} s", "", ""
    yield "Before training starts: the second", f"{second.preparation:.1f} s", "", ""
    with subprocess.Popen(
        [sys.executable, "-c", "import time\nwhile time.process_time() < 120: pass"]
    ) as rival:
        try:
            speed = Job("r-conv", conversations, folder, **brief).speed
        finally:
            rival.kill()
    title = "Training, tokens a second, while another process keeps a core busy"
    yield title, f"{speed:,.0f}", "", f"{speed / alone.speed:.0%} of the above"


def beside_plain(conversations: list[Conversation], folder: Path, **settings: object) -> Iterator[Row]:
    job = Job("r-conv", conversations, folder, epochs=3, **settings)
    model = artifact.load(folder / "r-conv")
    splits, sizes = (
        divide(conversations, model.settings),
        (model.settings.embedding_size, model.settings.hidden_size),
    )
    torch.manual_seed(0)
    counts = np.bincount(model.corpus(splits.train).tokens, minlength=len(model.vocabulary))
    network = plain.PlainRConv(counts, *sizes, len(model.roles))
    yield from training(job, model, splits, network)
    (folder / "topics").mkdir()
    yield from conditions(conversations, folder, job)
    yield from evaluation(model, splits, network)


def at_paper_size(path: Path, folder: Path, size: int) -> Iterator[Row]:
    conversations = read(path)
    while (missing := size - sum(c.split not in ("dev", "test") for c in conversations)) > 0:
        conversations += [c for c in read(path) if c.split not in ("dev", "test")][:missing]
    job = Job("r-lda-conv", conversations, folder, epochs=1, topics=100)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e9 if sys.platform == "darwin" else 1e9 / 1024
    )
    yield f"R-LDA-Conv, M=100, {size:,} conversations: preparation", f"{job.preparation:.0f} s", "", ""
    yield "One epoch", f"{job.curve[0]['seconds']:.0f} s", "", ""
    yield "Peak memory", f"{peak:.2f} GB", "", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversations", type=Path, help="a JSON Lines file")
    parser.add_argument("--quick", action="store_true", help="use only a few hundred conversations")
    parser.add_argument(
        "--paper-size", action="store_true", help="repeat them to 216,000, for time and memory"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.paper_size:
            rows = at_paper_size(options.conversations, Path(folder), 1 if options.quick else PAPER_SIZE)
        elif options.quick:
            rows = beside_plain(read(options.conversations)[::40], Path(folder), encoder="")
        else:
            rows = beside_plain(read(options.conversations), Path(folder))
        print(f"| {torch.get_num_threads()} threads | Deixis | Plain PyTorch | Ratio |\n|---|--:|--:|--:|")
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
