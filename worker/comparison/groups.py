"""The rows of a comparison: runs with their scores, the seeds of one setting together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from annotation.access import Actor
from annotation.models import Snapshot
from worker import grid
from worker.models import Evaluation, Run, Score
from worker.runs import evaluations_for

MOST_IN_A_TITLE = 3  # settings


@dataclass
class Member:
    run: Run
    evaluation: Evaluation
    scores: dict[str, Score]  # without their sums

    def signatures(self) -> dict[str, str]:
        return {name: score.signature for name, score in self.scores.items()}


@dataclass(eq=False)
class Group:
    members: list[Member] = field(default_factory=list)
    title: str = ""

    @property
    def runs(self) -> list[Run]:
        return [member.run for member in self.members]

    @property
    def run(self) -> Run:
        return self.members[0].run

    @property
    def evaluation(self) -> Evaluation:
        return self.members[0].evaluation

    def scores(self, metric: str) -> list[Score]:
        """One for each seed, or none unless every seed has it."""
        found = [member.scores[metric] for member in self.members if metric in member.scores]
        return found if len(found) == len(self.members) else []

    def signature(self, metric: str) -> str:
        return next((score.signature for score in self.scores(metric)), "")

    def admits(self, member: Member) -> bool:
        """A repeat of a seed is no new evidence, so it gets a row of its own."""
        mine, run, theirs = self.run, member.run, member.signatures()
        alike = (mine.model, mine.settings, mine.snapshot_id) == (run.model, run.settings, run.snapshot_id)
        return (
            alike
            and all(run.seed != other.seed for other in self.runs)
            and all(theirs.get(name, own) == own for name, own in self.members[0].signatures().items())
        )


def members(actor: Actor, runs: Sequence[Run], ground: Snapshot | None, split: str) -> list[Member]:
    """Those of `runs` that were measured on `ground`, or else on their own snapshots.

    A later evaluation on the same data adds only what the earlier lack, such as another scorer.
    """
    by_id = {run.pk: run for run in runs}
    evaluations = {
        each.pk: each
        for each in evaluations_for(actor).filter(run__in=by_id, split=split)
        if each.snapshot_id == (ground.pk if ground else by_id[each.run_id].snapshot_id)
    }
    found: dict[int, Member] = {}
    for score in Score.objects.filter(evaluation__in=evaluations).defer("sums"):
        evaluation = evaluations[score.evaluation_id]
        member = found.setdefault(evaluation.run_id, Member(by_id[evaluation.run_id], evaluation, {}))
        if score.name not in member.scores or member.scores[score.name].value is None:
            member.scores[score.name] = score
    return sorted(found.values(), key=lambda member: (member.run.definition.position, member.run.pk))


def grouped(all_members: Sequence[Member], seeds_apart: bool) -> list[Group]:
    groups: list[Group] = []
    for member in all_members:
        home = None if seeds_apart else next((group for group in groups if group.admits(member)), None)
        if home:
            home.members.append(member)
        else:
            groups.append(Group([member]))
    _give_titles(groups)
    return groups


def differing_settings(runs: Sequence[Run]) -> list[str]:
    """Among the runs that have each setting."""
    values = defaultdict(set)
    for run in runs:
        for name, value in run.settings.items():
            values[name].add(repr(value))
    return [name for name, seen in values.items() if len(seen) > 1]


def _give_titles(groups: Sequence[Group]) -> None:
    """The shortest titles that tell the rows apart."""
    for group in groups:
        run = group.run
        varied = differing_settings([other.run for other in groups if other.run.model == run.model])
        shown = [name for name in varied if name in run.settings and name != "encoder"]
        marks = ", ".join(_mark(name, run.settings[name]) for name in shown if len(shown) <= MOST_IN_A_TITLE)
        group.title = run.name or f"{run.definition.title} {marks}".strip()
    uses = Counter(group.title for group in groups)
    for group in groups:
        if uses[group.title] > 1:
            group.title += f" #{group.run.pk}"


def _mark(name: str, value: object) -> str:
    return (
        "+".join(value)
        if isinstance(value, list)
        else f"{grid.SIZES.get(name, name.replace('_', ' '))}={value}"
    )
