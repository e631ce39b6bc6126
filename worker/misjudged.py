"""Gold labels that a held-out prediction contradicts: a classifier's errors, or labels to check again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from annotation.access import Actor
from annotation.adjudication import cases, refer
from annotation.excerpts import Excerpt, excerpts
from annotation.models import Corpus, Mention
from modeling.you.tasks import TASKS
from worker import artifacts
from worker.classifiers import require_classifier
from worker.models import Run

CONFIDENT = 0.9  # a contradiction at least this sure is a reason to look at the label again


@dataclass(frozen=True)
class Misjudged:
    id: int  # of the mention
    gold: str
    label: str
    probability: float | None = None


@dataclass(frozen=True)
class InContext:
    misjudged: Misjudged
    start: int
    end: int
    excerpt: Excerpt
    referred: bool  # it is waiting for adjudication
    adjudicated: bool


def of_run(
    run: Run, min_confidence: float = 0, gold: str = "", label: str = "", measured: bool = False
) -> list[Misjudged]:
    """The surest first. A mention whose gold has changed class since the run is settled, and left out.

    `measured` leaves out what the run's metrics do not count: its train and dev splits, if it had any.
    """
    from modeling.you import held_out

    require_classifier(run)
    class_of = TASKS[run.settings["task"]].class_of
    now = dict(run.corpus.mentions.exclude(gold="").values_list("pk", "gold"))
    wrong = [
        Misjudged(each.mention, each.gold, each.label, max(each.probabilities))
        for each in held_out.read(artifacts.local_folder(run))
        if each.mention and each.gold and each.gold != each.label and (each.measured or not measured)
        if class_of.get(now.get(each.mention, "")) == each.gold
        if gold in ("", each.gold) and label in ("", each.label) and max(each.probabilities) >= min_confidence
    ]
    return sorted(wrong, key=lambda each: -(each.probability or 0))


def in_context(corpus: Corpus, misjudged: Sequence[Misjudged]) -> list[InContext]:
    ids = [each.id for each in misjudged]
    mentions = Mention.objects.filter(corpus=corpus).in_bulk(ids)
    around = excerpts(corpus, [mention.utterance_id for mention in mentions.values()])
    referred = set(cases(None, corpus, "referred").filter(pk__in=ids).values_list("pk", flat=True))
    decided = set(cases(None, corpus, "decided").filter(pk__in=ids).values_list("pk", flat=True))
    return [
        InContext(
            each,
            mention.start,
            mention.end,
            around[mention.utterance_id],
            each.id in referred,
            each.id in decided,
        )
        for each in misjudged
        if (mention := mentions.get(each.id))
    ]


def send_to_adjudication(actor: Actor, run: Run, **filters: Any) -> int:
    """Send what `of_run` lists, but for what an adjudicator has already decided."""
    decided = set(cases(actor, run.corpus, "decided").values_list("pk", flat=True))
    ids = [each.id for each in of_run(run, **filters) if each.id not in decided]
    return refer(actor, run.corpus, ids, f"{run.title} contradicts the gold label.")
