"""What a set of replies is like: how long, how varied, how true to their roles, and how they use "you"."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from modeling.conversation.contexts import Context
from modeling.conversation.tokens import tokenize
from modeling.dialogue import TWO_WAY, Conversation, Turn
from modeling.statistics.bootstrap import Units
from modeling.statistics.figure import Figure
from modeling.statistics.metric import ratio_metric
from modeling.you.forms import find_mentions

if TYPE_CHECKING:
    from modeling.you.classifier import Classifier

_YOU_CONTEXT = 6  # earlier turns that the "you" classifier is shown


class Said(NamedTuple):
    """A reply by a model, or by the person who spoke next."""

    context: Context
    role: str
    text: str


def describe(
    replies: Sequence[Said],
    roles: Sequence[str],
    recogniser: Callable[[Sequence[str]], Sequence[str]] | None,
    classifier: Classifier | None,
) -> dict[str, dict[str, Figure]]:
    """One source's figures for all roles together (under ""), and then for each.

    Distinct-n falls as a sample grows, so wording is measured on the replies in the true turn's role.
    People and models then have the same contexts, roles and number of replies.
    """
    recognised = recogniser([reply.text for reply in replies]) if recogniser else None
    senses = you_senses(replies, classifier) if classifier else None
    report = {}
    for role in ("", *roles):
        chosen = [i for i, reply in enumerate(replies) if role in ("", reply.role)]
        own = [replies[i] for i in chosen]
        figures = wording([r for r in own if r.context.truth and r.context.truth.role == r.role])
        figures["role_accuracy"] = (
            Figure(None, reason="The training turns have only one role.")
            if recognised is None
            else role_accuracy(own, [recognised[i] for i in chosen])
        )
        report[role] = figures | (you_rates(own, [senses[i] for i in chosen]) if senses else {})
    return report


def wording(replies: Sequence[Said]) -> dict[str, Figure]:
    """Distinct-n is as in Li et al. (2016), but over n-grams. Repetition is within a reply."""
    tokens = [tokenize(reply.text) for reply in replies]
    bigrams = [list(pairwise(each)) for each in tokens]
    repeats = [len(each) - len(set(each)) for each in bigrams]
    return {
        "length": _ratio(replies, [len(each) for each in tokens], np.ones(len(replies))),
        "distinct-1": _distinct(tokens),
        "distinct-2": _distinct(bigrams),
        "repetition": _ratio(replies, repeats, [len(each) for each in bigrams]),
    }


def role_accuracy(replies: Sequence[Said], recognised: Sequence[str]) -> Figure:
    """Each role counts equally, so chance is one over the number of roles."""
    sizes = Counter(reply.role for reply in replies)
    weights = np.array([1 / sizes[reply.role] for reply in replies])
    right = [reply.role == role for reply, role in zip(replies, recognised, strict=True)]
    return _ratio(replies, weights * right, weights)


def you_senses(replies: Sequence[Said], classifier: Classifier) -> list[Counter[str]]:
    """For each reply, how many of its you-forms are generic and referential. "You know" is left out."""
    talks = [_in_context(reply) for reply in replies]
    counts = {id(talk): Counter[str]() for talk in talks}
    for example, label, _ in classifier.predict(talks):
        counts[id(example.conversation)][TWO_WAY.get(label, label)] += 1
    return list(counts.values())


def you_rates(replies: Sequence[Said], senses: Sequence[Counter[str]]) -> dict[str, Figure]:
    """Per 100 tokens."""
    lengths = [len(tokenize(reply.text)) for reply in replies]
    return {
        sense: _ratio(replies, [100 * counts[sense] for counts in senses], lengths)
        for sense in ("generic", "referential")
    }


def _in_context(reply: Said) -> Conversation:
    talk, cut = reply.context.conversation, reply.context.cut
    earlier = [replace(turn, mentions=(), act="", raw_act="") for turn in talk.turns[:cut][-_YOU_CONTEXT:]]
    speakers = (turn.speaker for turn in reversed(earlier) if turn.role == reply.role)
    mentions = tuple(mention for mention in find_mentions(reply.text, talk.spoken) if not mention.marker)
    turn = Turn(next(speakers, reply.role), reply.text, reply.role, mentions=mentions)
    return Conversation(turns=[*earlier, turn], spoken=talk.spoken)


def _ratio(replies: Sequence[Said], numerators: ArrayLike, denominators: ArrayLike) -> Figure:
    conversations = [reply.context.conversation.id for reply in replies]
    turns = [f"{reply.context.cut} {reply.context.conversation.id}" for reply in replies]
    units, reason = Units.of(conversations, turns), "There are no replies long enough."
    figure = ratio_metric(numerators, denominators, units, signature="", reason=reason, n=len(replies)).figure
    if figure.low is None or figure.high is None or figure.high - figure.low > 1e-9:
        return figure
    return Figure(figure.value, n=figure.n, note="Every resample gave this value, so it has no interval.")


def _distinct(replies: Sequence[Sequence[object]]) -> Figure:
    counts = Counter(gram for reply in replies for gram in reply)
    if not counts:
        return Figure(None, reason="There are no replies long enough.")
    note = "A resample repeats replies, which lowers this figure, so it has no interval."
    return Figure(len(counts) / counts.total(), n=counts.total(), note=note)
