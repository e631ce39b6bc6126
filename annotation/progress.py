"""How far the labelling has come, for the corpus and for each person."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise

from django.contrib.auth.models import User
from django.db.models import Count, Exists, F, Max, OuterRef, Q, Sum
from django.db.models.functions import Least

from annotation import checks, places
from annotation.access import Actor, Right, require, rights
from annotation.gold import current_labels, decisions
from annotation.models import Annotator, Assignment, Corpus, Label, Plan
from annotation.plans import plan_of, planned, sizes
from modeling.dialogue import SENSES

_A_BREAK = timedelta(minutes=2)
_PACE_OVER = 500  # latest labels
_AT_ONCE = 200  # people; SQLite limits the parts of a union


@dataclass
class Score:
    right: int = 0
    of: int = 0

    @property
    def accuracy(self) -> float | None:
        return self.right / self.of if self.of else None


@dataclass
class Person:
    annotator: Annotator
    mix: dict[str, int] = field(default_factory=lambda: dict.fromkeys(SENSES, 0))
    unsure: int = 0
    last_label: datetime | None = None
    per_minute: float | None = None
    checks: Score | None = None  # on hidden checks
    adjudicated: Score | None = None  # on what somebody else adjudicated

    @property
    def count(self) -> int:
        return sum(self.mix.values())


def people(actor: Actor, corpus: Corpus, only: int | None = None) -> list[Person]:
    """Everyone with labels, or `only` one annotator. One who labels blind sees themselves, without scores."""
    require(actor, corpus, Right.VIEW)
    sighted = Right.SEE_LABELS in rights(actor, corpus)
    annotators = corpus.annotators.all() if sighted else corpus.annotators.filter(user=actor)
    found = {each.pk: Person(each) for each in (annotators.filter(pk=only) if only else annotators)}
    groups = current_labels(corpus).filter(annotator__in=list(found)).values_list("annotator", "sense")
    for pk, sense, count, unsure, last in groups.annotate(
        Count("pk"), doubts=Count("pk", filter=Q(unsure=True)), last=Max("created_at")
    ):
        person = found[pk]
        person.mix[sense] = count
        person.unsure += unsure
        person.last_label = max(filter(None, (person.last_label, last)), default=None)
    active = sorted((person for person in found.values() if person.count), key=lambda p: p.annotator.name)
    on_checks, on_decisions = _scores(plan_of(corpus)) if sighted else ({}, {})
    times = _latest_times([person.annotator for person in active if person.annotator.user_id])
    for person in active:
        person.per_minute = _pace(times[person.annotator.pk])
        person.checks = on_checks.get(person.annotator.pk)
        person.adjudicated = on_decisions.get(person.annotator.pk)
    return active


def coverage(actor: Actor, corpus: Corpus) -> dict[str, int]:
    """The planned mentions and their places, and how many of each are done."""
    require(actor, corpus, Right.SEE_LABELS)
    plan = plan_of(corpus)
    # Beside a count, which is never 0, the plan is consulted for each mention rather than each label.
    begun = places.given(plan).filter(Q(given=0) | Exists(planned(plan).filter(pk=OuterRef("mention"))))
    done = begun.aggregate(
        finished=Count("given", filter=Q(given__gte=F("wanted"))),
        filled=Sum(Least("given", "wanted"), default=0),
    )
    everything = sizes(plan)
    return {
        "mentions": sum(everything.values()),
        "finished": done["finished"],
        "places": sum(count * wanted for wanted, count in everything.items()),
        "filled": done["filled"],
    }


def standing(actor: User, corpus: Corpus) -> dict[str, int]:
    """What the person has labelled and skipped, and what is left for them."""
    require(actor, corpus, Right.LABEL)
    annotator = Annotator.objects.filter(corpus=corpus, user=actor).first() or Annotator(pk=0)
    dealt = Assignment.objects.filter(annotator=annotator)
    return {
        "labelled": current_labels(corpus).filter(annotator=annotator).count(),
        "skipped": dealt.filter(skipped=True).count(),
        "left": places.count_open_to(annotator, plan_of(corpus))
        + dealt.filter(expires_at__isnull=False).count(),
    }


def _latest_times(annotators: list[Annotator]) -> dict[int, list[datetime]]:
    given = Label._base_manager.filter(batch=None, adjudication=False).exclude(sense="").order_by("-pk")
    rows = Label._base_manager.values_list("annotator", "created_at")
    latest = [rows.filter(pk__in=given.filter(annotator=one).values("pk")[:_PACE_OVER]) for one in annotators]
    times: dict[int, list[datetime]] = defaultdict(list)
    for start in range(0, len(latest), _AT_ONCE):
        for annotator, time in latest[start].union(*latest[start + 1 : start + _AT_ONCE], all=True):
            times[annotator] += [time] if time else []
    return times


def _pace(times: list[datetime]) -> float | None:
    """Labels a minute while at work."""
    gaps = [later - earlier for earlier, later in pairwise(sorted(times)) if later - earlier < _A_BREAK]
    worked = sum(gaps, timedelta())
    return len(gaps) / (worked / timedelta(minutes=1)) if worked >= timedelta(seconds=1) else None


def _scores(plan: Plan) -> tuple[dict[int, Score], dict[int, Score]]:
    labels = current_labels(plan.corpus)
    dealt = Assignment.objects.filter(annotator__corpus=plan.corpus, is_check=True)
    mine = {"mention": OuterRef("mention"), "annotator": OuterRef("annotator")}
    asked = labels.filter(Exists(dealt.filter(**mine)), mention__in=dealt.values("mention"))
    on_checks = asked.values_list("annotator", "sense", checks.answer(plan, OuterRef("mention")))
    settled = decisions(plan.corpus)
    decided = labels.filter(~Exists(settled.filter(**mine)), mention__in=settled.values("mention"))
    return _tally(on_checks), _tally(decided.values_list("annotator", "sense", "mention__gold"))


def _tally(rows: Iterable[tuple[int, str, str | None]]) -> dict[int, Score]:
    scores: dict[int, Score] = defaultdict(Score)
    for annotator, sense, answer in rows:
        if answer:
            scores[annotator].of += 1
            scores[annotator].right += sense == answer
    return scores
