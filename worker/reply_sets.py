"""Asking for replies to a whole test set, and finding them afterwards."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from annotation.access import Actor, Right, require
from annotation.models import Corpus
from modeling.conversation.contexts import Context, draw_contexts
from modeling.conversation.decoding import Decoding
from modeling.errors import InputError
from modeling.progress import Progress
from worker import jobs
from worker.held_out import MOST_ROLES, roles_of, unseen_by_all
from worker.kinds.generate import GENERATE, STUDY
from worker.models import ReplySet, Run
from worker.runs import runs_for
from worker.training import Request, check_seed

FEWEST_BY_DEFAULT = 200
MOST_CONTEXTS = 20_000


def reports_of(corpus: Corpus) -> QuerySet[ReplySet]:
    return corpus.reply_sets.filter(blind=False)


def you_classifiers(actor: Actor) -> QuerySet[Run]:
    """Those of any corpus that tell generic from referential, newest first."""
    runs = runs_for(actor).filter(family="classifier").exclude(settings__task="number")
    oracles = runs.filter(evaluations__from_training=True, evaluations__details__oracle=True)
    return runs.exclude(pk__in=oracles).select_related("corpus")


def choose_contexts(
    runs: Sequence[Run], count: int | None, seed: int, conversations: Sequence[str] = (), gap: int = 0
) -> tuple[list[Context], list[str]]:
    """Contexts from test conversations, and the roles to reply in. By default, one from each."""
    if not runs:
        raise InputError("This corpus has no conversation model yet. Train one first.")
    if count is not None and not 1 <= count <= MOST_CONTEXTS:
        raise InputError(f"The number of contexts must be from 1 to {MOST_CONTEXTS:,}.")
    held_out = unseen_by_all(runs)
    if absent := [key for key in conversations if key not in held_out]:
        raise InputError(f"“{absent[0][:100]}” is not a test conversation of every chosen run.")
    talks = [held_out[key] for key in dict.fromkeys(conversations or held_out)]
    shared = set.intersection(*(set(roles_of([run])) for run in runs))
    turns = Counter(turn.role for talk in talks for turn in talk.turns)
    commonest = sorted(shared, key=lambda role: (-turns[role], role))[:MOST_ROLES]
    count = count or min(max(len(talks), FEWEST_BY_DEFAULT), MOST_CONTEXTS)
    if not (contexts := draw_contexts(talks, commonest, count, seed, gap)):
        raise InputError("These runs have no test conversation of two or more turns in common.")
    return contexts, [role for role in roles_of(runs) if role in commonest]


def start_report(
    actor: Actor,
    corpus: Corpus,
    runs: Sequence[Run],
    decoding: Decoding,
    seed: int = 0,
    contexts: int | None = None,
    classifier: int | None = None,
    here: Progress | None = None,
) -> ReplySet:
    """Queue the job, or run it in this process if `here` is given."""
    require(actor, corpus, Right.MANAGE)
    check_seed(seed)
    if classifier and not you_classifiers(actor).filter(pk=classifier).exists():
        raise InputError(f"Run {classifier} is not a classifier that tells generic from referential “you”.")
    drawn, roles = choose_contexts(runs, contexts, seed)
    with transaction.atomic():
        replies, request = prepare(actor, corpus, runs, drawn, roles, decoding, seed, classifier)
        if not here:
            return queue(replies, request)
    return ReplySet.objects.get(pk=request.run_now(here).result["replies"])


def prepare(
    actor: Actor,
    corpus: Corpus,
    runs: Sequence[Run],
    contexts: Sequence[Context],
    roles: Sequence[str],
    decoding: Decoding,
    seed: int,
    classifier: int | None = None,
    blind: bool = False,
) -> tuple[ReplySet, Request]:
    """An empty set, and the job that would fill it."""
    replies = ReplySet.objects.create(
        corpus=corpus,
        blind=blind,
        runs=[{"id": run.pk, "title": _title(run, runs)} for run in runs],
        roles=roles,
        decoding=decoding.as_dict(),
        seed=seed,
        size=len(contexts),
    )
    places = [(each.conversation.id, each.cut) for each in contexts]
    params = {"replies": replies.pk, "contexts": places, "classifier": classifier}
    title = "Write the replies for a blind review" if blind else f"Reply to {len(contexts):,} test contexts"
    return replies, Request(actor, STUDY if blind else GENERATE, corpus, params, title)


def queue(replies: ReplySet, request: Request) -> ReplySet:
    replies.job = request.queue()
    replies.save(update_fields=["job"])
    return replies


def delete(actor: Actor, replies: ReplySet) -> None:
    require(actor, replies.corpus, Right.MANAGE)
    if replies.job and not replies.job.finished:
        jobs.cancel(actor, replies.job)
    ReplySet.objects.filter(pk=replies.pk).delete()


def _title(run: Run, runs: Sequence[Run]) -> str:
    """With its number only where that tells it from another."""
    plain = [each.name or each.definition.title for each in (run, *runs)]
    return f"{plain[0]} #{run.pk}" if plain[1:].count(plain[0]) > 1 else plain[0]
