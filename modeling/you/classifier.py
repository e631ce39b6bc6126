"""A trained classifier, and the folder that it is kept in: JSON and arrays, with no code in them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from safetensors import SafetensorError

from modeling.dialogue import Conversation
from modeling.errors import InputError
from modeling.models import all_models
from modeling.progress import Progress, silent
from modeling.you import machine_file
from modeling.you.acts import tagset_of
from modeling.you.examples import Example, by_conversation, examples_in
from modeling.you.features import Features, describe
from modeling.you.machine import Machine
from modeling.you.settings import SvmSettings
from modeling.you.tasks import TASKS

VERSION = 1
MENTIONS_AT_ONCE, TURNS_AT_ONCE = 2_000, 50_000


class Prediction(NamedTuple):
    example: Example
    label: str
    probability: float


@dataclass(frozen=True)
class Classifier:
    settings: SvmSettings
    # "plain" reads no act tags. "tagged", where there is one, is for conversations in one of `tagsets`.
    machines: dict[str, Machine]
    tagsets: list[str]

    @property
    def classes(self) -> list[str]:
        return TASKS[self.settings.task].classes

    def predict(
        self, conversations: Iterable[Conversation], cache: Path | None = None
    ) -> Iterator[Prediction]:
        """The likeliest class of every mention, in order. Only a few conversations are held at a time."""
        self.settings.check_can_predict()
        for batch in _batches(conversations):
            examples = examples_in(batch)
            yield from likeliest(examples, self.probabilities(examples, cache), self.classes)

    def probabilities(
        self, examples: Sequence[Example], cache: Path | None = None, progress: Progress = silent
    ) -> np.ndarray:
        """[examples, classes], for all the mentions of some conversations."""
        if not examples:
            return np.zeros((0, len(self.classes)))
        names = set(machine_names(examples, self.tagsets))
        blocks = [block for name in names for block in self.machines[name].space.weights]
        return self.judge(examples, describe(examples, blocks, self.settings, cache, progress))

    def judge(self, examples: Sequence[Example], features: Features) -> np.ndarray:
        """The same, where their features are at hand."""
        names = np.array(machine_names(examples, self.tagsets))
        result = np.zeros((len(examples), len(self.classes)))
        for name in set(names):
            result[names == name] = self.machines[name].predict(features, np.flatnonzero(names == name))
        return result

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        model = next(name for name, each in all_models().items() if each.settings is type(self.settings))
        machines = {
            name: machine_file.write(m, folder / f"{name}.safetensors") for name, m in self.machines.items()
        }
        header = {"version": VERSION, "model": model, "settings": self.settings, "classes": self.classes}
        stored = header | {"tagsets": self.tagsets, "machines": machines}
        (folder / "classifier.json").write_bytes(msgspec.json.encode(stored))

    @classmethod
    def load(cls, folder: Path | str) -> Classifier:
        try:
            stored = msgspec.json.decode(Path(folder, "classifier.json").read_bytes())
            if stored["version"] > VERSION:
                raise InputError("This classifier was saved by a later version of Deixis. Upgrade to use it.")
            machines = {
                name: machine_file.read(stored["machines"][name], Path(folder, f"{name}.safetensors"))
                for name in ("plain", "tagged")
                if name in stored["machines"]
            }
            settings: Any = all_models()[stored["model"]].settings.parse(stored["settings"])
            return cls(settings, machines, stored["tagsets"])
        except (OSError, KeyError, TypeError, ValueError, msgspec.DecodeError, SafetensorError) as error:
            raise InputError("The classifier's files are missing or damaged. Train it again.") from error


def likeliest(
    examples: Sequence[Example], probabilities: np.ndarray, classes: list[str]
) -> Iterator[Prediction]:
    labels = [classes[index] for index in probabilities.argmax(axis=1)]
    return map(Prediction, examples, labels, probabilities.max(axis=1).tolist(), strict=True)


def machine_names(examples: Sequence[Example], tagsets: Sequence[str]) -> list[str]:
    """Which machine judges each example."""
    names = []
    for conversation, group in by_conversation(examples):
        names += ["tagged" if tagset_of(conversation) in tagsets else "plain"] * len(group)
    return names


def _batches(conversations: Iterable[Conversation]) -> Iterator[list[Conversation]]:
    batch, mentions, turns = [], 0, 0
    for conversation in conversations:
        batch.append(conversation)
        mentions += sum(len(turn.mentions) for turn in conversation.turns)
        turns += len(conversation.turns)
        if mentions >= MENTIONS_AT_ONCE or turns >= TURNS_AT_ONCE:
            yield batch
            batch, mentions, turns = [], 0, 0
    yield batch
