"""Mentions in their context, for the labelling screen. Others' labels are there only when adjudicating."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db.models import F, QuerySet

from annotation.access import Right, require
from annotation.audio import clip_urls
from annotation.models import Conversation, Corpus, Label, Mention, Referral, Utterance
from annotation.plans import plan_of
from annotation.predictions import suggestions
from annotation.prepared import prepared

BEFORE, AFTER = 9, 5  # turns of context sent with a mention
_TURN = (
    *("pk", "position", "speaker", "role", "text"),
    *("conversation", "conversation__key", "conversation__utterance_count"),
)


def items(actor: User, corpus: Corpus, ids: Sequence[int], adjudicating: bool = False) -> dict[str, Any]:
    """Each mention's place, in the order asked, and the passages round them: no turn is sent twice."""
    require(actor, corpus, Right.ADJUDICATE if adjudicating else Right.LABEL)
    found = {
        pk: {"id": pk, "conversation": conversation, "position": position}
        for pk, conversation, position in _places(corpus.pk, list(ids))
    }
    if adjudicating:
        _add_opinions(found)
    elif found and plan_of(corpus).suggestions:
        for pk, (label, probability) in suggestions(corpus, list(found)).items():
            found[pk]["suggestion"] = {"label": label, "probability": probability}
    return {
        "items": [found[pk] for pk in ids if pk in found],
        "passages": _passages(actor, corpus, _turns_near(list(found)), adjudicating),
    }


def passage(
    actor: User, corpus: Corpus, conversation: int, start: int, count: int, adjudicating: bool = False
) -> list[dict[str, Any]]:
    """More context: `count` turns from position `start`."""
    require(actor, corpus, Right.ADJUDICATE if adjudicating else Right.LABEL)
    within = Conversation.objects.filter(corpus=corpus, pk=conversation)
    turns = Utterance.objects.filter(conversation__in=within, position__gte=start, position__lt=start + count)
    return _passages(actor, corpus, turns.values_list(*_TURN), adjudicating)


def _passages(actor: User, corpus: Corpus, utterances: Iterable, adjudicating: bool) -> list[dict[str, Any]]:
    passages: dict[int, dict[str, Any]] = {}
    turns: dict[int, dict[str, Any]] = {}
    for pk, position, speaker, role, text, conversation, key, length in utterances:
        turns[pk] = {"position": position, "speaker": speaker, "role": role, "text": text, "mentions": []}
        blank = {"conversation": conversation, "key": key, "length": length, "turns": []}
        passages.setdefault(conversation, blank)["turns"].append(turns[pk])

    mentions = {}
    for pk, utterance, start, end, marker in _mentions_in(list(turns)):
        mentions[pk] = {"id": pk, "start": start, "end": end, "marker": marker}
        turns[utterance]["mentions"].append(mentions[pk])
    for mention, sense, unsure, note in _own_labels(actor.pk, list(mentions), adjudication=adjudicating):
        mentions[mention] |= {"label": sense, "unsure": unsure, "note": note}
    for utterance, url in clip_urls(corpus.pk, [pk for pk in turns if turns[pk]["mentions"]]).items():
        turns[utterance]["audio"] = url
    for each in passages.values():
        each["turns"].sort(key=lambda turn: turn["position"])
    return list(passages.values())


@prepared
def _places(corpus: int, mentions: list[int]) -> QuerySet:
    rows = Mention.objects.filter(corpus=corpus, pk__in=mentions)
    return rows.values_list("pk", "conversation", "utterance__position")


@prepared
def _turns_near(mentions: list[int]) -> QuerySet:
    position = F("conversation__mentions__utterance__position")
    near = Utterance.objects.filter(
        conversation__mentions__in=mentions, position__range=(position - BEFORE, position + AFTER)
    )
    return near.distinct().values_list(*_TURN)


@prepared
def _mentions_in(utterances: list[int]) -> QuerySet:
    rows = Mention._base_manager.filter(utterance__in=utterances).order_by("utterance", "start")
    return rows.values_list("pk", "utterance", "start", "end", "marker")


@prepared
def _own_labels(user: int, mentions: list[int], *, adjudication: bool) -> QuerySet:
    own = Label.objects.filter(
        mention__in=mentions, annotator__user=user, current=True, adjudication=adjudication
    )
    return own.values_list("mention", "sense", "unsure", "note")


def _add_opinions(found: dict[int, dict[str, Any]]) -> None:
    opinions = defaultdict(list)
    labels = Label.objects.filter(mention__in=list(found), current=True).select_related("annotator")
    for label in labels.order_by("adjudication", "annotator__name"):
        opinions[label.mention_id].append(
            {
                "annotator": label.annotator.name,
                "by_model": label.annotator.is_model,
                "label": label.sense,
                "unsure": label.unsure,
                "note": label.note,
                "adjudication": label.adjudication,
                "assisted": label.assisted,
            }
        )
    reasons = dict(Referral.objects.filter(mention__in=list(found)).values_list("mention", "reason"))
    for pk, item in found.items():
        item |= {"labels": opinions[pk], "reason": reasons.get(pk, "")}
