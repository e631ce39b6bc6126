"""The conversations that a conversation model learned from, and those that it never saw."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec

from annotation import snapshots
from annotation.access import Actor
from annotation.models import Corpus, Snapshot
from modeling.conversation.settings import ConversationSettings
from modeling.conversation.splits import Splits, divide
from modeling.dialogue import POSTER, RESPONDER, Conversation
from modeling.errors import InputError
from modeling.models import all_models
from worker.models import Run
from worker.outcomes import cache_folder
from worker.runs import get_runs, runs_for

MOST_RUNS = 8
MOST_ROLES = 4

_reading = Lock()


def conversation_runs(actor: Actor, corpus: Corpus, pks: Sequence[int] = ()) -> list[Run]:
    """The runs with these ids, or else the latest run of each conversation model."""
    if not pks:
        runs = runs_for(actor).filter(corpus=corpus, family="conversation")
        latest = dict(runs.order_by("pk").values_list("model", "pk"))
        pks = [latest[name] for name in all_models() if name in latest]
    if len(set(pks)) > MOST_RUNS:
        raise InputError(f"Choose at most {MOST_RUNS} runs.")
    chosen = get_runs(actor, pks)
    for run in chosen:
        require_conversation_model(run)
        if run.corpus_id != corpus.pk:
            raise InputError(f"Run {run.pk} belongs to another corpus.")
    return chosen


def require_conversation_model(run: Run) -> None:
    if run.family != "conversation":
        raise InputError(f"Run {run.pk} is a “you” classifier, not a conversation model.")


def roles_of(runs: Sequence[Run]) -> list[str]:
    """The roles that the runs learned, the paper's two first."""
    roles = dict.fromkeys(role for run in runs for role in run.evaluation.details["roles"])
    return sorted(roles, key=lambda role: (role != POSTER, role != RESPONDER))


def splits_of(run: Run) -> Splits:
    return divide(snapshots.load(run.snapshot), _division(run.settings))


def unseen_by(run: Run) -> dict[str, Conversation]:
    """The run's test conversations by id, in order. They are shared, so never change them."""
    with _reading:
        return _test(run.snapshot, run.snapshot.digest, _division(run.settings))


def unseen_by_all(runs: Sequence[Run]) -> dict[str, Conversation]:
    first, *others = map(unseen_by, runs)
    others = [other for other in others if other is not first]
    return {key: talk for key, talk in first.items() if all(key in other for other in others)}


def _division(settings: Mapping[str, Any]) -> ConversationSettings:
    """Only the settings that decide the split, so that runs which share it share one reading."""
    return ConversationSettings(min_turns=settings["min_turns"], max_turns=settings["max_turns"])


def set_test_aside(snapshot: Snapshot, settings: Mapping[str, Any]) -> None:
    """In a file of their own, so that no page has to read the whole snapshot."""
    _test_file(snapshot, _division(settings))


def _test_file(snapshot: Snapshot, division: ConversationSettings) -> Path:
    from modeling.conversation.cache import replacing

    name = f"test-{snapshot.digest}-{division.min_turns}-{division.max_turns}.json"
    if not (path := cache_folder(snapshot.corpus) / name).exists():
        with replacing(path) as draft:
            draft.write_bytes(msgspec.json.encode(divide(snapshots.load(snapshot), division).test))
    return path


@lru_cache(maxsize=MOST_RUNS)
def _test(snapshot: Snapshot, digest: str, division: ConversationSettings) -> dict[str, Conversation]:
    stored = _test_file(snapshot, division).read_bytes()
    return {talk.id: talk for talk in msgspec.json.decode(stored, type=list[Conversation])}
