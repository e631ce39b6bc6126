"""What a study found. Intervals resample conversations, each with all the answers about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from dashboard.models import Answer, Study
from modeling.statistics import agreement, bradley_terry
from modeling.statistics.bootstrap import Units
from modeling.statistics.comparison import ALPHA, compare, holm
from modeling.statistics.figure import Figure
from modeling.statistics.metric import ratio_metric
from modeling.statistics.shares import share

_LEFT_CREDIT = {"left": 1.0, "tie": 0.5, "right": 0.0}


class Vote(NamedTuple):
    rater: int
    conversation: str
    position: int
    left: int
    right: Any  # None in a question about the role
    role: str
    choice: str

    def credit(self, system: int) -> float:
        return _LEFT_CREDIT[self.choice] if system == self.left else 1 - _LEFT_CREDIT[self.choice]


@dataclass(frozen=True)
class Results:
    systems: list[dict[str, Any]]  # strongest first
    pairs: list[dict[str, Any]]
    raters: list[dict[str, Any]]
    agreement: list[dict[str, Any]]
    rater_pairs: list[dict[str, Any]]


def results_of(study: Study) -> Results:
    fields = "rater", "prompt__conversation", "prompt__position", "left", "right", "role", "choice"
    votes = list(map(Vote._make, Answer.objects.filter(rater__study=study).values_list(*fields)))
    games, guesses = [v for v in votes if v.right is not None], [v for v in votes if v.right is None]
    names = dict(study.raters.values_list("pk", "name"))
    overall, by_pair = _agreement(games, guesses, names)
    return Results(
        _systems(study, games, guesses),
        _pairs(study, games),
        [{"rater": name, **_rater(study, [v for v in votes if v.rater == pk])} for pk, name in names.items()],
        overall,
        by_pair,
    )


def _systems(study: Study, games: Sequence[Vote], guesses: Sequence[Vote]) -> list[dict[str, Any]]:
    sides = [v.left for v in games], [v.right for v in games], [v.credit(v.left) for v in games]
    strengths = bradley_terry.strengths(*sides, len(study.systems), _units(games))
    runs = [run["id"] for run in study.replies.runs] + [None]
    rows: list[dict[str, Any]] = [
        {
            "system": name,
            "run": runs[system],
            "strength": strengths[system],
            "win_rate": _win_rate(games, system),
            "role_accuracy": _accuracy([vote for vote in guesses if vote.left == system]),
        }
        for system, name in enumerate(study.systems)
    ]
    return sorted(rows, key=lambda row: -(row["strength"].value or 0))


def _pairs(study: Study, games: Sequence[Vote]) -> list[dict[str, Any]]:
    """Each pair with its winner first, tested as runs are compared."""
    pairs = [_pair(study, games, *pair) for pair in combinations(range(len(study.systems)), 2)]
    tested = [pair for pair in pairs if pair["p"] is not None]
    for pair, corrected in zip(tested, holm([pair["p"] for pair in tested]), strict=True):
        pair |= {"corrected_p": corrected, "holds": corrected < ALPHA}
    return sorted(pairs, key=lambda pair: -(pair["win_rate"].value or 0))


def _pair(study: Study, games: Sequence[Vote], first: int, second: int) -> dict[str, Any]:
    met = [vote for vote in games if {vote.left, vote.right} == {first, second}]
    first, second = sorted((first, second), key=lambda system: -sum(vote.credit(system) for vote in met))
    credits = [vote.credit(first) for vote in met]
    tally = {"wins": credits.count(1), "ties": credits.count(0.5), "losses": credits.count(0)}
    return {
        "system": study.systems[first],
        "against": study.systems[second],
        **tally,
        "win_rate": _win_rate(met, first),
        "p": _p_value(met, first, second),
        "corrected_p": None,
        "holds": False,
    }


def _p_value(met: Sequence[Vote], *systems: int) -> float | None:
    if not met:
        return None
    shared: dict[str, Any] = {"units": _units(met), "signature": "one pair", "reason": ""}
    rates = [
        [ratio_metric([vote.credit(each) for vote in met], [1] * len(met), **shared)] for each in systems
    ]
    difference = compare(rates)[1].difference
    return difference.p if difference else None


def _rater(study: Study, votes: Sequence[Vote]) -> dict[str, Any]:
    games = [vote for vote in votes if vote.right is not None]
    return {
        "answered": len(votes),
        "control_rate": _win_rate(games, len(study.replies.runs)) if study.control else None,
        "left_rate": _share(games, [vote.credit(vote.left) for vote in games]),
        "role_accuracy": _accuracy([vote for vote in votes if vote.right is None]),
    }


def _agreement(
    games: Sequence[Vote], guesses: Sequence[Vote], names: dict[int, str]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Raters see a pair on different sides, so a comparison's class is the credit of its first system."""
    classes = {
        "better": [(vote, str(vote.credit(min(vote.left, vote.right)))) for vote in games],
        "role": [(vote, vote.choice) for vote in guesses],
    }
    overall, by_pair = [], []
    for question, rated in classes.items():
        if rated:
            rows = (
                (
                    str((v.position, sorted({v.left, v.right} - {None}))),
                    v.rater,
                    c,
                    v.conversation,
                    v.position,
                )
                for v, c in rated
            )
            ratings = agreement.Ratings.of(*zip(*rows, strict=True))
            overall.append({"question": question, **vars(agreement.overall(ratings))})
            by_pair += [
                {"question": question, "raters": [names[pk] for pk in pair.raters], "cohen_kappa": pair.kappa}
                for pair in agreement.pairs(ratings)
            ]
    return overall, by_pair


def _win_rate(games: Sequence[Vote], system: int) -> Figure:
    played = [vote for vote in games if system in (vote.left, vote.right)]
    return _share(played, [vote.credit(system) for vote in played])


def _accuracy(guesses: Sequence[Vote]) -> Figure:
    return _share(guesses, [vote.choice == vote.role for vote in guesses])


def _share(votes: Sequence[Vote], credits: Sequence[float]) -> Figure:
    return share(credits, _units(votes), "No answers.")


def _units(votes: Sequence[Vote]) -> Units:
    return Units.of([vote.conversation for vote in votes], [vote.position for vote in votes])
