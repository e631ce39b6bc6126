"""A difference as a sentence that says whether it holds."""

import math
from typing import TYPE_CHECKING, Literal, NamedTuple

from worker import metrics
from worker.comparison.groups import Group
from worker.comparison.panels import Panel

if TYPE_CHECKING:
    from modeling.statistics.comparison import Difference, Standing

Verdict = Literal["better", "worse", "same", "unclear"]


class Finding(NamedTuple):
    group: Group
    metric: str
    difference: Difference
    verdict: Verdict
    claim: str
    evidence: str


def findings(panel: Panel, metric: str) -> list[Finding]:
    found = []
    for group, standing in zip(panel.groups, panel.standings[metric], strict=True):
        if standing and (difference := standing.difference):
            verdict = verdict_of(difference, metric)
            title, reference = group.title, panel.reference.title
            claim = {
                "better": f"{title} is better than {reference}.",
                "worse": f"{title} is worse than {reference}.",
                "same": f"{title} and {reference} score the same.",
                "unclear": f"{title} is not clearly different from {reference}.",
            }[verdict]
            found.append(
                Finding(group, metric, difference, verdict, claim, _evidence(standing, difference, metric))
            )
    return found


def conclusion(panel: Panel, metric: str) -> str:
    """Which row leads. Only its lead over the reference has been tested, so no other is claimed."""
    sign = -1 if metrics.lower_is_better(metric) else 1
    values = {
        group: sign * standing.figure.value
        for group, standing in zip(panel.groups, panel.standings[metric], strict=True)
        if standing and standing.figure.value is not None
    }
    verdicts = {found.group: found.verdict for found in findings(panel, metric)}
    leaders = [group for group, value in values.items() if value == max(values.values())]
    if not verdicts or len(leaders) > 1:
        return ""
    lead = f"{leaders[0].title} scores best"
    if leaders[0] is not panel.reference:
        over = f"its lead over {panel.reference.title}"
        holds = verdicts.get(leaders[0]) == "better"
        return f"{lead}, and {over} holds." if holds else f"{lead}, but {over} may be luck."
    beaten = sum(verdict == "worse" for verdict in verdicts.values())
    if beaten == len(verdicts):
        return f"{lead}, and its lead holds."
    if beaten:
        return f"{lead}, and its lead holds over {beaten} of the {len(verdicts)} others."
    return f"{lead}, but its lead may be luck."


def verdict_of(difference: Difference, metric: str) -> Verdict:
    value = difference.figure.value or 0
    if not difference.holds:
        return "unclear" if value else "same"
    return "better" if (value < 0) == metrics.lower_is_better(metric) else "worse"


def p_written(difference: Difference) -> str:
    p = difference.corrected_p
    if p is None:
        return "too little data for a test"
    return "p < 0.001" if p < 0.001 else f"p {'≤' if difference.at_floor else '='} {round(p, 3):g}"


def method(panel: Panel, metric: str) -> str:
    count = sum(found.difference.p is not None for found in findings(panel, metric))
    correction = f", Holm-corrected for the {count} comparisons on each metric" if count > 1 else ""
    seeded = [len(group.members) > 1 for group in panel.groups]
    seeds = (
        "The variation between seeds is included."
        if all(seeded)
        else "The variation between seeds is included where a row has several."
        if any(seeded)
        else "Each row is one seed, so training again may give another result."
    )
    remarks = {each.figure.note for each in panel.standings[metric] if each and each.figure.note}
    return " ".join(
        [
            f"Paired bootstrap over conversations{correction}; a difference holds if p < 0.05.",
            "Pairing can show a difference even where the rows' own intervals overlap.",
            seeds,
            *sorted(remarks),
        ]
    )


def _evidence(standing: Standing, difference: Difference, metric: str) -> str:
    figure, p = difference.figure, p_written(difference)
    title = metrics.title_of(metric) + "," * ("," in metrics.title_of(metric))
    if not figure.value:
        return f"{title} does not differ ({p})."
    places = max(2 if "perplexity" in metric else 3, -math.floor(math.log10(abs(figure.value))))

    def signed(value: float) -> str:
        return f"{value:+,.{places}f}".replace("-", "−")

    change = f"{title} differs by {signed(figure.value)}"
    if "perplexity" in metric and standing.figure.value:  # the papers give gains in perplexity as shares
        change += f", or {figure.value / (standing.figure.value - figure.value):+.1%}".replace("-", "−")
    if figure.low is None or figure.high is None:
        return f"{change} ({p})."
    return f"{change} (95% interval {signed(figure.low)} to {signed(figure.high)}; {p})."
