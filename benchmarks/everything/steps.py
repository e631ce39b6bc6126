"""The commands and jobs that are timed, each in a process of its own."""

from collections.abc import Iterable
from typing import NamedTuple

START = 1.0  # seconds, for a command that has little to do
RESTART = 3.0

# Training has its own benchmark. Here it reads the whole corpus, and learns from its longest conversations.
LONGEST = 20  # turns
_TINY = "--set epochs=1 --set embedding_size=8 --set vocabulary_size=500 --set encoder="


class Step(NamedTuple):
    line: str  # what follows `deixis`; or a function of this package, if it has a title
    target: float | None = None
    jobs: tuple[str, ...] = ()  # the kinds that it runs
    title: str = ""
    command: str = ""  # that the function runs

    @property
    def name(self) -> str:
        name = self.title or f"deixis {self.line.partition(' --set')[0]}".replace("{home}/", "")
        return name + f" (job: {', '.join(self.jobs)})" * bool(self.jobs)

    def words(self, **values: object) -> list[str]:
        return [word.format(**values) for word in self.line.split()]

    def arguments(self, **values: object) -> list[str]:
        program = ["-m", "benchmarks.everything.inside"] if self.title else ["manage.py"]
        return [*program, *self.words(**values)]


# These build a store, in this order. Run 1 is then a conversation model, and run 2 a classifier.
FURNISHING = [
    Step("import {corpus} --corpus main"),
    Step("furnishing.label", title="Two accounts save labels, a thousand at a time"),
    Step("furnishing.record {home}", None, ("audio",), "deixis audio", "audio"),
    Step("sample"),
    Step(
        f"train main --model r-lda-conv {_TINY} --set hidden_size=8 --set topics=2 --set min_turns={{turns}}",
        jobs=("train",),
    ),
    Step("train main --model svm --set features=Sent,QM", jobs=("train",)),
    Step("apply 2", jobs=("predict",)),
    Step("report Sample", jobs=("paper-report",)),
    Step("furnishing.generate", None, ("generate", "study"), "Replies for a report and two studies"),
]
BUILDING = [
    *FURNISHING,
    Step(f"experiment Sample --model baseline --grid hidden_size=4,8 {_TINY}", jobs=("experiment", "trial")),
    Step("evaluate 2", jobs=("evaluate",)),
    Step("furnishing.retrain", None, ("retrain",), "The queue's classifier learns"),
    Step("furnishing.upload", None, ("import",), "An upload of the sample"),
    Step("furnishing.fetch", None, ("fetch",), "deixis fetch", "fetch"),
    Step("furnishing.vacuum", title="PostgreSQL's vacuum"),
]
QUICK = [
    *(
        Step(line, START)
        for line in (
            *("--help", "corpora", "jobs", "runs", "runs 1", "models", "compare 1", "split main"),
            *("token lead", "user colleague", "label main --user colleague", "team main", "plan main"),
            *("history main 1", "adjudicate main", "recheck 2", "study main", "replies main 1"),
            "cancel {job}",
        )
    ),
    Step("agreement main", 2 * START),
]
LONG = [
    Step("predict 2 {sample}"),
    Step("generate 1 --role poster --context {home}/spoken.jsonl"),
    Step("inspect 1 surprise"),
    Step("roles main"),
    Step("actions main --min-confidence 0.99"),
    Step("export main"),
    Step("export main --format csv"),
    Step("backup {home}/backup.zip"),
]
RESTORE = Step("restore {home}/backup.zip")
DELETE = Step("delete main --yes", jobs=("delete",))


def untimed(commands: Iterable[str], kinds: Iterable[str]) -> list[str]:
    every = [*BUILDING, *QUICK, *LONG, RESTORE, DELETE]
    known = {"serve", "worker", *(step.command or step.line.split()[0] for step in every)}  # two in a restart
    run = {kind for step in every for kind in step.jobs}
    unknown = [f"deixis {name}" for name in commands if name not in known]
    return unknown + [f"job: {kind}" for kind in kinds if kind not in run]
