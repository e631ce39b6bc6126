"""The mentions that need a decision. A decision is saved as a label is, and leaves the others alone."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from annotation.access import Actor, Right, require
from annotation.models import Corpus, Label, Mention, Referral
from annotation.places import labels_here
from modeling.errors import InputError

KINDS = {"disputed": "Disagreements", "unsure": "Unsure", "referred": "To re-check", "decided": "Decided"}


def cases(actor: Actor, corpus: Corpus, kind: str = "disputed") -> QuerySet[Mention]:
    require(actor, corpus, Right.ADJUDICATE)
    mentions = Mention.objects.filter(corpus=corpus).order_by("pk")
    decisions = labels_here().filter(adjudication=True)
    match kind:
        case "disputed":
            return mentions.filter(Exists(labels_here()), gold="")
        case "unsure":
            return mentions.filter(Exists(labels_here().filter(unsure=True)), ~Exists(decisions))
        case "referred":
            answered = decisions.filter(pk__gt=OuterRef("referral__after"))
            return mentions.filter(referral__isnull=False).filter(~Exists(answered))
        case "decided":
            return mentions.filter(Exists(decisions))
    raise InputError(f"There is no list of {kind!r} mentions. The lists are: {', '.join(KINDS)}.")


def refer(actor: Actor, corpus: Corpus, mention_ids: Iterable[int], reason: str) -> int:
    """Send mentions to be decided, even if they have been before."""
    require(actor, corpus, Right.ADJUDICATE)
    wanted = set(mention_ids)
    ids = wanted & set(Mention.objects.filter(corpus=corpus).values_list("pk", flat=True))
    if ids != wanted:
        raise InputError(f"“{corpus.name}” has no mention {min(wanted - ids)}.")
    with transaction.atomic():
        after = Label._base_manager.aggregate(last=Max("pk"))["last"] or 0
        Referral.objects.bulk_create(
            (Referral(mention_id=pk, reason=reason, after=after) for pk in ids),
            update_conflicts=True,
            update_fields=["reason", "after"],
            unique_fields=["mention"],
        )
    return len(ids)
