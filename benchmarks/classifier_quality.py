"""Accuracy of the "you" classifiers on AMI, leaving out one team at a time."""

import argparse
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from unittest.mock import patch

from benchmarks.ami import labelled_meetings
from dashboard.figures import number, written
from modeling.dialogue import Conversation
from modeling.models import Outcome, Workspace, get_model
from modeling.pretrained import ENCODERS
from modeling.you import features
from modeling.you.report import report

Trials = dict[str, Outcome]  # one model's, by the row's title
MAIN = "Generic or referential"
OTHER_TASKS = {"Singular or plural": "number", "All senses": "all"}


def without_tags(meetings: Sequence[Conversation]) -> list[Conversation]:
    bare = deepcopy(list(meetings))
    for meeting in bare:
        meeting.tagset = ""
        for turn in meeting.turns:
            turn.act = turn.raw_act = ""
    return bare


def measure(
    name: str, own: dict[str, str], tagged: list[Conversation], bare: list[Conversation], workspace: Workspace
) -> Trials:
    model = get_model(name)

    def train(meetings: list[Conversation], **values: object) -> Outcome:
        return model.train(meetings, model.settings.parse(own | values), workspace)

    trials = {
        MAIN: train(tagged),
        "– without act tags": train(without_tags(tagged)),
        "– without act tags or boundaries": train(bare),
    }
    # The default weights and cost were set with AMI in view. This shows how much rests on them.
    equal = dict.fromkeys(model.settings().added_blocks(), 1.0)
    with (
        patch.object(model.settings, "added_blocks", lambda _: equal),
        patch.object(features, "PAPER_WEIGHT", 1),
    ):
        trials["– with every weight and C at 1"] = train(tagged, cost=1)
    return trials | {title: train(tagged, task=task) for title, task in OTHER_TASKS.items()}


def rows_of(models: Sequence[Trials]) -> Iterator[list[str]]:
    def row(title: str, trial: str, metric: str) -> list[str]:
        found = [trials[trial].metrics for trials in models]
        majority = found[0].get(f"majority_{metric}")
        cells = [written(majority.figure) if majority else "", *(written(m[metric].figure) for m in found)]
        return [title, f"{found[0][metric].figure.n:,}", *cells]

    for title in models[0]:
        yield row(title, title, "accuracy")
    for title, trial in (
        ("F, referential", MAIN),
        *zip(("F, plural", "F, mean of senses"), OTHER_TASKS, strict=True),
    ):
        yield row(title, trial, "f1")
    yield row("Brier score, generic or referential", MAIN, "brier")
    for folds in zip(*(trials[MAIN].details["folds"] for trials in models), strict=True):
        yield [f"Team {folds[0]['name']}", str(folds[0]["n"]), "", *(number(f["accuracy"]) for f in folds)]


def show(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (header, ["---", *["--:"] * (len(header) - 1)], *rows):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ami", type=Path, help="the AMI corpus, with its youUsages")
    parser.add_argument("--encoder", default=ENCODERS[0])
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the encoder's vectors")
    parser.add_argument("--quick", action="store_true", help="leave out the encoder")
    options = parser.parse_args()
    tagged, bare = labelled_meetings(options.ami), labelled_meetings(options.ami, acts=False)
    table_3 = report(tagged).ablation.rows
    show(
        ["Features", "Accuracy", "Precision", "Recall", "F"],
        ([row.features, *map(written, row.figures.values())] for row in table_3),
    )
    chosen = {"svm": {}, "svm-lexical": {}} | (
        {} if options.quick else {"encoder": {"encoder": options.encoder}}
    )
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder), cache=options.cache or Path(folder))
        models = [measure(name, own, tagged, bare, workspace) for name, own in chosen.items()]
    show(["", "Mentions", "Majority", *(f"`{name}`" for name in chosen)], rows_of(models))


if __name__ == "__main__":
    main()
