"""The mentions that need a decision. A decision is saved as a label is, and leaves the others alone."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from annotation.access import Actor, Right, require
from annotation.gold import current_labels, decisions
from annotation.models import Corpus, Label, Mention, Referral
from annotation.places import labels_here
from modeling.errors import InputError

KINDS = {"disputed": "Disagreements", "unsure": "Unsure", "referred": "To re-check", "decided": "Decided"}


def cases(actor: Actor, corpus: Corpus, kind: str = "disputed") -> QuerySet[Mention]:
    require(actor, corpus, Right.ADJUDICATE)
    mentions = Mention.objects.filter(corpus=corpus).order_by("pk")
    labels, decided = current_labels(corpus), labels_here().filter(adjudication=True)
    # Each starts from the labels, which are far fewer than the mentions.
    match kind:
        case "disputed":
            return mentions.filter(pk__in=labels.values("mention"), gold="")
        case "unsure":
            return mentions.filter(~Exists(decided), pk__in=labels.filter(unsure=True).values("mention"))
        case "referred":
            answered = decided.filter(pk__gt=OuterRef("after"))
            return mentions.filter(pk__in=Referral.objects.filter(~Exists(answered)).values("mention"))
        case "decided":
            return mentions.filter(pk__in=decisions(corpus).values("mention"))
    raise InputError(f"There is no list of {kind!r} mentions. The lists are: {', '.join(KINDS)}.")


def refer(actor: Actor, corpus: Corpus, mention_ids: Iterable[int], reason: str) -> int:
    """Send mentions to be decided, even if they have been before."""
    require(actor, corpus, Right.ADJUDICATE)
    wanted = set(mention_ids)
    ids = set(Mention.objects.filter(corpus=corpus).only("pk").in_bulk(wanted))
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
