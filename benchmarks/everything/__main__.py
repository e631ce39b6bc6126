"""Time every page, API route, command and kind of job at two sizes, on SQLite and PostgreSQL. Needs Linux."""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from benchmarks.everything import corpus, report, steps
from benchmarks.everything.steps import Step
from benchmarks.everything.store import Store, Timing
from tests.installation import ROOT

SAMPLE = ROOT / "annotation" / "sample" / "conversations.jsonl"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.everything", description=__doc__)
    parser.add_argument("conversations", type=Path, help="in the exchange format; they are repeated")
    parser.add_argument("--sizes", type=int, nargs="+", default=[24_000, 240_000], help="in conversations")
    parser.add_argument("--databases", nargs="+", choices=("sqlite", "postgresql"))
    parser.add_argument("--postgres", default="", metavar="URL", help="a server on which to make databases")
    parser.add_argument("--only", default="", metavar="REGEX", help="time only what has such a name")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the stores here, and reuse them")
    parser.add_argument("--lanes", type=int, default=2, help="stores at work at once on what has no target")
    options = parser.parse_args()
    options.databases = options.databases or ["sqlite", "postgresql"][: 1 + bool(options.postgres)]
    if "postgresql" in options.databases and not options.postgres:
        parser.error("PostgreSQL needs --postgres, such as postgres://localhost/postgres")
    return options


class Session:
    """All that is timed in one store."""

    def __init__(self, options: argparse.Namespace, folder: Path, database: str, size: int) -> None:
        self.options, self.file, self.size = options, folder / f"{size}.jsonl", size
        self.store = Store(folder, f"{database}-{size}", options.postgres * (database == "postgresql"))
        self.timings: dict[str, Timing] = {}

    def build(self) -> None:
        """A kept store is built once, and its building is timed only then."""
        done = self.store.home / "built"
        if not done.exists():
            self.store.create()
            failed = [timing for step in steps.BUILDING if (timing := self._run(step)).problem]
            if not failed:
                done.touch()

    def answer(self) -> None:
        """What has a target, while nothing else runs."""
        output = self.store.home / "timings.json"
        output.unlink(missing_ok=True)
        arguments = ["-m", "benchmarks.everything.inside", "requesting.time_all", output, self.options.only]
        if (whole := self.store.time("Requests", None, arguments)).problem:
            self._note(whole)
        else:
            self.timings |= {t.name: t for t in msgspec.json.decode(output.read_bytes(), type=list[Timing])}
        for step in self._wanted(steps.QUICK):
            self._run(step)
        if re.search(self.options.only, "deixis serve"):
            self._note(self.store.restart(steps.RESTART))

    def work(self) -> None:
        (self.store.home / "backup.zip").unlink(missing_ok=True)
        for step in self._wanted(steps.LONG):
            self._run(step)
        if (self.store.home / "backup.zip").exists() and any(self._wanted([steps.RESTORE])):
            empty = Store(self.store.home.parent, f"{self.store.home.name}-restored", self.store.postgres)
            empty.create()
            self._run(steps.RESTORE, empty)
            empty.remove()
        for step in self._wanted([] if self.options.keep else [steps.DELETE]):
            self._run(step)

    def _wanted(self, chosen: list[Step]) -> Iterator[Step]:
        return (step for step in chosen if re.search(self.options.only, step.name))

    def _run(self, step: Step, store: Store | None = None) -> Timing:
        job = (
            self.store.json("evaluate", 2, "--split", "dev", "--queue")["job"] if "{job}" in step.line else 0
        )
        values = {"home": self.store.home, "corpus": self.file, "sample": SAMPLE, "job": job}
        arguments = step.arguments(**values, turns=steps.LONGEST if self.size > 5000 else 1)
        return self._note((store or self.store).time(step.name, step.target, arguments))

    def _note(self, timing: Timing) -> Timing:
        print(
            f"{self.store.home.name}: {timing.name} {timing.seconds:.1f} s {timing.problem}", file=sys.stderr
        )
        self.timings[timing.name] = timing
        return timing


def main() -> None:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.lanes) as lanes:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        sizes = sorted(set(options.sizes), reverse=True)
        sessions = {
            (db, size): Session(options, folder, db, size)
            for size in sizes
            for db in sorted(options.databases)
        }
        for size in sizes:
            if not (path := folder / f"{size}.jsonl").exists():
                corpus.write(options.conversations, size, path.with_suffix(".part"))
                path.with_suffix(".part").rename(path)
        try:
            list(lanes.map(Session.build, sessions.values()))
            for session in sessions.values():
                session.answer()
            list(lanes.map(Session.work, sessions.values()))
        finally:
            for session in () if options.keep else sessions.values():
                session.store.remove()
    timings = {key: session.timings for key, session in sessions.items()}
    print(*report.markdown(timings), sep="\n")
    sys.exit(any(timing.problem for found in timings.values() for timing in found.values()))


if __name__ == "__main__":
    main()
