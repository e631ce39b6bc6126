"""Asking for runs to be measured again."""

from collections.abc import Sequence

from annotation.access import Actor, Right, require
from annotation.models import Corpus, Snapshot
from modeling.conversation.settings import SCORERS
from modeling.errors import InputError
from worker.kinds.evaluate import EVALUATE
from worker.models import Run
from worker.training import Request

SPLITS = ("test", "dev", "all")


def request(
    actor: Actor,
    runs: Sequence[Run],
    on: Corpus | Snapshot,
    split: str = "test",
    scorer: str = "",
    beside: Sequence[Run] = (),
) -> Request:
    """A corpus is taken as it is when the job starts. `beside` only join the comparison at the end."""
    corpus = on if isinstance(on, Corpus) else on.corpus
    require(actor, corpus, Right.MANAGE)
    labelled = runs[0].family == "classifier"
    if any(run.family != runs[0].family for run in runs) or (
        isinstance(on, Snapshot) and on.labelled != labelled
    ):
        raise InputError("Classifiers and conversation models are measured on different things.")
    if split not in SPLITS:
        raise InputError(f"The split must be one of {', '.join(SPLITS)}, not {split!r}.")
    if scorer and labelled:
        raise InputError("Scorers rank the replies of conversation models. A classifier has none.")
    if scorer and scorer not in SCORERS:
        raise InputError(f"There is no scorer {scorer!r}. The scorers are: {', '.join(SCORERS)}.")
    if labelled and on is corpus and not corpus.mentions.exclude(gold="").exists():
        raise InputError(f"“{corpus.name}” has no gold labels to measure a classifier on.")
    params = {
        "runs": [run.pk for run in runs],
        "beside": [run.pk for run in beside],
        "split": split,
        "scorer": scorer,
    }
    which = runs[0].title if len(runs) == 1 else f"{len(runs)} runs"
    snapshot = None if on is corpus else on.pk
    return Request(
        actor, EVALUATE, corpus, params | {"snapshot": snapshot}, f"Evaluate {which} on {corpus.name}"
    )
