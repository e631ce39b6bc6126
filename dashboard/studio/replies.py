"""Replies to one context: from one run, or from several side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING

from dashboard.loaded import loaded
from modeling.conversation.decoding import MOST_REPLIES, Decoding
from modeling.dialogue import Turn
from modeling.errors import InputError
from worker.held_out import require_conversation_model, roles_of
from worker.models import Run
from worker.training import check_seed

if TYPE_CHECKING:
    from modeling.conversation.generation import Reply

LONGEST_CONTEXT = 500_000  # characters: several hours of talk


@dataclass(frozen=True)
class Row:
    """One run's line of the grid."""

    run: Run
    replies: dict[str, Reply] = field(default_factory=dict)  # by role
    uses_roles: bool = True
    milliseconds: int = 0  # for each reply
    problem: str = ""


def respond(
    run: Run, turns: Sequence[Turn], role: str, decoding: Decoding, seed: int = 0, count: int = 1
) -> list[Reply]:
    require_conversation_model(run)
    _check(turns, seed)
    role, roles = role.strip().lower(), roles_of([run])
    if role not in roles:
        raise InputError(f"Run {run.pk} has no role {role!r}. Its roles are: {', '.join(roles)}.")
    if not 1 <= count <= MOST_REPLIES:
        raise InputError(f"Ask for 1 to {MOST_REPLIES} replies.")
    model = loaded(run)
    from modeling.conversation.generation import generate

    return generate(model, turns, role, decoding, seed, count)


def row_of(run: Run, turns: Sequence[Turn], roles: Sequence[str], decoding: Decoding, seed: int) -> Row:
    """A run that cannot reply says why, and leaves the rest of the grid standing."""
    _check(turns, seed)
    try:
        model = loaded(run)
        from modeling.conversation.generation import reply_in_each_role

        started = perf_counter()
        replies = reply_in_each_role(model, turns, roles, decoding, seed)
    except InputError as error:
        return Row(run, problem=str(error))
    written = len(roles) if model.uses_roles else 1
    return Row(run, replies, model.uses_roles, round((perf_counter() - started) * 1000 / written))


def _check(turns: Sequence[Turn], seed: int) -> None:
    check_seed(seed)
    if sum(len(turn.text) + 1 for turn in turns) > LONGEST_CONTEXT:
        raise InputError(f"A context may have up to {LONGEST_CONTEXT:,} characters.")
