"""Accuracy of the "you" classifiers on AMI, leaving out one team at a time."""

import argparse
import tempfile
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

from benchmarks.ami import labelled_meetings
from dashboard.figures import written
from modeling.dialogue import Conversation
from modeling.models import Workspace, get_model
from modeling.pretrained import ENCODERS
from modeling.you.tasks import TASKS


def without_acts(meetings: Sequence[Conversation]) -> list[Conversation]:
    bare = deepcopy(list(meetings))
    for meeting in bare:
        meeting.tagset = ""
        for turn in meeting.turns:
            turn.act = turn.raw_act = ""
    return bare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ami", type=Path, help="the AMI corpus, with its youUsages")
    parser.add_argument("--encoder", default=ENCODERS[0])
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the encoder's vectors")
    parser.add_argument("--quick", action="store_true", help="leave out the encoder")
    options = parser.parse_args()
    meetings = labelled_meetings(options.ami)
    bare = without_acts(meetings)
    print(
        "| Model | Generic or referential | F | Brier | Without act tags | Singular or plural | All senses |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder), cache=options.cache or Path(folder))
        for name in ("svm", "svm-lexical", "encoder")[: 2 if options.quick else 3]:
            model, own = get_model(name), {"encoder": options.encoder} if name == "encoder" else {}
            two_way, number, senses, untagged = (
                model.train(data, model.settings.parse({"task": task, **own}), workspace).metrics
                for data, task in (*((meetings, task) for task in TASKS), (bare, "two-way"))
            )
            for prefix in ("majority_", "") if name == "svm" else ("",):
                accuracies = [
                    written(each[f"{prefix}accuracy"].figure) for each in (two_way, untagged, number, senses)
                ]
                f1, brier = two_way[f"{prefix}f1"].figure.value, two_way["brier"].figure.value
                cells = [accuracies[0], f"{f1:.3f}", "" if prefix else f"{brier:.3f}", *accuracies[1:]]
                print(f"| {'Majority class' if prefix else f'`{name}`'} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
