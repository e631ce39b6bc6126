"""What the corpus pages show. Whoever labels blind sees their own labels only, and no gold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Count, QuerySet

from annotation.access import Actor, Right, rights
from annotation.annotators import with_labels
from annotation.gold import current_labels
from annotation.models import Annotator, Conversation, Corpus, Label, Mention, Utterance
from modeling.dialogue import SPLITS

SEEN_FIELDS = "pk", "start", "end", "marker", "gold"


@dataclass
class SeenMention:
    id: int
    start: int
    end: int
    marker: bool
    gold: str
    labels: dict[str, str] = field(default_factory=dict)  # annotator → sense

    @property
    def verdict(self) -> str:
        """Gold; else the sense, where all the labels in sight agree."""
        senses = set(self.labels.values())
        return self.gold or (senses.pop() if len(senses) == 1 else "disputed" if senses else "")


class Sight:
    """One person's view of a corpus's labels."""

    def __init__(self, actor: Actor, corpus: Corpus) -> None:
        self.actor, self.corpus = actor, corpus
        self.rights = rights(actor, corpus)
        self.blind = Right.SEE_LABELS not in self.rights

    def labels(self) -> QuerySet[Label]:
        labels = current_labels(self.corpus)
        return labels.filter(annotator__user=self.actor) if self.blind else labels

    def annotators(self) -> list[Annotator]:
        annotators = with_labels(self.corpus)
        return list(annotators.filter(user=self.actor) if self.blind else annotators)

    def mentions_in(self, utterances: Sequence[Utterance]) -> dict[int, list[SeenMention]]:
        """By the utterance's id."""
        found = defaultdict(list)
        mentions = Mention._base_manager.filter(utterance__in=[utterance.pk for utterance in utterances])
        for utterance, *row in mentions.order_by("pk").values_list("utterance", *SEEN_FIELDS):
            found[utterance].append(SeenMention(*row))
        self.fill([mention for mentions in found.values() for mention in mentions])
        return found

    def fill(self, mentions: Sequence[SeenMention]) -> None:
        """Give them the labels that are in sight, and take away gold where it is not."""
        by_id = {mention.id: mention for mention in mentions}
        labels = Label._base_manager.filter(mention__in=by_id, current=True, adjudication=False)
        fields = "mention", "annotator__user", "annotator__name", "sense"
        for pk, user, name, sense in labels.order_by("pk").values_list(*fields):
            if not self.blind or (self.actor and user == self.actor.pk):
                by_id[pk].labels[name] = sense
        for mention in mentions if self.blind else ():
            mention.gold = ""

    def label_counts(self) -> dict[Annotator, dict[str, int]]:
        annotators = {annotator.pk: annotator for annotator in self.corpus.annotators.order_by("name")}
        counts: dict[int, dict[str, int]] = defaultdict(dict)
        for annotator, sense, count in self.labels().values_list("annotator", "sense").annotate(n=Count("*")):
            counts[annotator][sense] = count
        return {annotator: counts[pk] for pk, annotator in annotators.items() if pk in counts}

    def gold_counts(self) -> dict[str, int]:
        if self.blind:
            return {}
        return dict(self.corpus.mentions.exclude(gold="").values_list("gold").annotate(n=Count("*")))


def conversations_of(
    corpus: Corpus, key: str = "", split: str = "", group: str = ""
) -> QuerySet[Conversation]:
    """`key` is any part of an id. The split "none" finds those that have none."""
    rows = corpus.conversations.order_by("pk")
    key, group = key.replace("\0", "").strip(), group.replace("\0", "")
    rows = rows.filter(key__icontains=key) if key else rows
    rows = rows.filter(split=split if split in SPLITS else "") if split else rows
    return rows.filter(group=group).exclude(group="") if group else rows
