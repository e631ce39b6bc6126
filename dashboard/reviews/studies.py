"""Setting up a study, and who may see what of it."""

import secrets
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotation.access import Actor, Right, require, rights
from annotation.models import Corpus
from dashboard.models import Rater, Study
from dashboard.models.review import question_count
from modeling.conversation.contexts import SHOWN_TURNS
from modeling.conversation.decoding import LARGEST_SEED, Decoding
from modeling.errors import InputError
from worker import reply_sets
from worker.models import Run

MOST_QUESTIONS = 5000  # for each rater
CONTEXTS, ROLE_CONTEXTS = 20, 10  # by default
TABLES = ("ranking", "pairs", "raters", "agreement", "rater_pairs", "answers")


def studies_for(actor: Actor, corpus: Corpus) -> QuerySet[Study]:
    studies = Study.objects.filter(replies__corpus=corpus).select_related("replies__corpus")
    return studies if Right.SEE_LABELS in rights(actor, corpus) else studies.filter(raters__user=actor)


def get_study(actor: Actor, corpus: Corpus, pk: int) -> Study:
    return get_object_or_404(studies_for(actor, corpus), pk=pk)


def possible_raters(actor: Actor, corpus: Corpus) -> QuerySet[User]:
    """Its members, and the administrator who is setting the study up."""
    admins = Q(pk=actor.pk) if actor else Q(is_superuser=True)
    members = Q(pk__in=corpus.memberships.values("user")) | admins
    return User.objects.filter(members, is_active=True).order_by("username")


def create(
    actor: Actor,
    corpus: Corpus,
    name: str,
    runs: Sequence[Run],
    raters: Sequence[str],
    decoding: Decoding,
    contexts: int,
    role_contexts: int,
    control: bool,
    conversations: Sequence[str] = (),
) -> Study:
    """The two questions never share a context: a comparison names the role that the other asks for."""
    require(actor, corpus, Right.MANAGE)
    if not 1 <= len(name := name.strip()) <= 100:
        raise InputError("A study needs a name of at most 100 characters.")
    if min(contexts, role_contexts) < 0 or not (wanted := contexts + role_contexts):
        raise InputError("A study needs at least one context.")
    seed = secrets.randbelow(LARGEST_SEED)  # with a known seed, the studio would show who wrote what
    # Kept apart, so that no context shows the true turn of another.
    drawn, roles = reply_sets.choose_contexts(runs, wanted, seed, conversations, gap=SHOWN_TURNS)
    if contexts and len(runs) + control < 2:
        raise InputError("A comparison needs two runs, or one run and the true turn.")
    if role_contexts and len(roles) < 2:
        raise InputError("These runs know only one role, so there is no role to ask for.")
    compared = len(drawn) - len(drawn) * role_contexts // wanted
    if (count := question_count(len(runs) + control, compared, len(drawn) - compared)) > MOST_QUESTIONS:
        raise InputError(f"That makes {count:,} questions for each rater. The most is {MOST_QUESTIONS:,}.")
    with transaction.atomic():
        prepared = reply_sets.prepare(actor, corpus, runs, drawn, roles, decoding, seed, blind=True)
        replies = reply_sets.queue(*prepared)
        study = Study.objects.create(replies=replies, name=name, compared=compared, control=control)
        add_raters(actor, study, raters)
    return study


def add_raters(actor: Actor, study: Study, names: Sequence[str]) -> None:
    require(actor, study.replies.corpus, Right.MANAGE)
    if study.closed:
        raise InputError("The study is closed.")
    if not names:
        raise InputError("Choose at least one rater.")
    users = {user.username: user for user in possible_raters(actor, study.replies.corpus)}
    if strangers := [name for name in names if name not in users]:
        raise InputError(f"“{strangers[0]}” is not a member of this corpus.")
    Rater.objects.bulk_create(
        (Rater(study=study, user=users[n], name=n) for n in names), ignore_conflicts=True
    )


@transaction.atomic
def close(actor: Actor, study: Study) -> None:
    """For good, since everyone may now have seen who wrote what."""
    require(actor, study.replies.corpus, Right.MANAGE)
    study.closed = True
    study.save(update_fields=["closed"])
    study.raters.update(handed_in=True)


def why_hidden(actor: Actor, study: Study) -> str:
    """Why the actor may not see the systems' names and results, or "" if they may."""
    if Right.SEE_LABELS not in rights(actor, study.replies.corpus):
        return "The results are shown to the corpus's owners, adjudicators and viewers."
    if actor and study.raters.filter(user=actor, handed_in=False).exists():
        return "You are a rater, so names and results stay hidden from you until you hand in your answers."
    return ""


def require_sight(actor: Actor, study: Study) -> None:
    if reason := why_hidden(actor, study):
        raise PermissionDenied(reason)
