"""What a classifier tells apart, and how many gold labels it takes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from modeling.dialogue import SENSES, TWO_WAY
from modeling.errors import InputError

TaskName = Literal["two-way", "number", "all"]

FEWEST_LABELS = 10
FEWEST_OF_A_CLASS = 2


@dataclass(frozen=True)
class Task:
    title: str
    class_of: Mapping[str, str]  # gold sense -> class; the task leaves out other senses
    positive: str | None  # the class that precision, recall and F describe; None: averaged over classes

    @property
    def classes(self) -> list[str]:
        return list(dict.fromkeys(self.class_of.values()))


TASKS: dict[str, Task] = {
    "two-way": Task("Generic or referential", TWO_WAY, "referential"),
    "number": Task("Singular or plural", {"singular": "singular", "plural": "plural"}, "plural"),
    "all": Task("All senses", {sense: sense for sense in SENSES}, None),
}


def check_counts(gold: Mapping[str, int], task: str = "two-way") -> None:
    """Refuse gold senses, with these counts, that no classifier could be trained and measured on."""
    class_of = TASKS[task].class_of
    counts: Counter[str] = Counter()
    for sense, count in gold.items():
        if sense in class_of and count:
            counts[class_of[sense]] += count
    if not any(gold.values()):
        raise InputError("There are no gold labels to learn from. Label some mentions, or import labels.")
    if not counts:
        raise InputError(f"No gold label is one that this task uses ({', '.join(class_of)}).")
    if len(counts) == 1:
        raise InputError(
            f"Every gold label that this task uses is {next(iter(counts))}. A classifier needs two classes."
        )
    if counts.total() < FEWEST_LABELS:
        raise InputError(
            f"There are too few gold labels: this task can use {counts.total()}, and needs {FEWEST_LABELS}."
        )
    name, count = counts.most_common(2)[1]
    if count < FEWEST_OF_A_CLASS:
        raise InputError(f"There are too few {name} labels: {count}, where {FEWEST_OF_A_CLASS} are needed.")
