"""What a rater is asked. They name a question only by its number in an order of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import combinations
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404

from dashboard.models import Answer, Rater, Study
from modeling.errors import InputError
from worker.models import Prompt

SIDES = ["left", "tie", "right"]


class Slot(NamedTuple):
    position: int  # of the context
    left: int
    right: int | None


@dataclass(frozen=True)
class Question:
    """All that a rater is sent: nothing in it tells of a system, a run or a conversation."""

    number: int
    kind: str  # "better" or "role"
    turns: list[dict[str, str]]
    role: str | None  # that both replies of a comparison speak in
    replies: list[str]
    choices: list[str]
    choice: str | None


def rater_of(actor: User, study: Study) -> Rater:
    if not (rater := study.raters.filter(user=actor).first()):
        raise PermissionDenied("You are not one of this study's raters.")
    if not study.replies.ready:
        raise InputError("The study's replies are still being written.")
    return rater


def order_for(rater: Rater) -> list[Slot]:
    """Comparisons, then roles. Questions on one context come together, so that it is read once.

    Sorting by a keyed hash shuffles the same way in every version of Python.
    """
    study, systems = rater.study, range(len(rater.study.systems))

    def lot(*about: object) -> bytes:
        return blake2b(repr((rater.pk, *about)).encode(), key=study.secret.encode(), digest_size=8).digest()

    def slots(position: int) -> list[Slot]:
        if position >= study.compared:
            return [Slot(position, system, None) for system in systems]
        pairs = combinations(systems, 2)
        return [Slot(position, *(p if lot("side", position, *p)[0] % 2 else p[::-1])) for p in pairs]

    positions = sorted(range(study.replies.size), key=lambda at: (at >= study.compared, lot(at)))
    return [slot for at in positions for slot in sorted(slots(at), key=lambda slot: lot(*slot))]


def ask(rater: Rater, numbers: Sequence[int]) -> list[Question]:
    study, slots = rater.study, _slots(rater, numbers)
    prompts = {p.position: p for p in study.replies.prompts.filter(position__in={s.position for s in slots})}
    given = dict(rater.answers.filter(number__in=numbers).values_list("number", "choice"))

    def question(number: int, slot: Slot) -> Question:
        prompt, choice = prompts[slot.position], given.get(number)
        role = _role(study, prompt, slot)
        replies = [reply_of(prompt, system, role) for system in slot[1:] if system is not None]
        if slot.right is None:
            return Question(number, "role", prompt.turns, None, replies, study.replies.roles, choice)
        return Question(number, "better", prompt.turns, role, replies, SIDES, choice)

    return list(map(question, numbers, slots, strict=True))


def answer(rater: Rater, number: int, choice: str) -> None:
    """Sending an answer again changes nothing; sending another replaces it."""
    study, [slot] = rater.study, _slots(rater, [number])
    if choice not in (choices := study.replies.roles if slot.right is None else SIDES):
        raise InputError(f"The answer must be one of: {', '.join(choices)}.")
    prompt = study.replies.prompts.get(position=slot.position)
    facts = {"prompt": prompt, "left": slot.left, "right": slot.right, "role": _role(study, prompt, slot)}
    with transaction.atomic():
        still_open = Rater.objects.select_for_update().filter(pk=rater.pk, handed_in=False).first()
        if rater.answers.filter(number=number, choice=choice).exists():
            return
        if not still_open:
            raise InputError("The study is closed." if study.closed else "You have handed in your answers.")
        Answer.objects.update_or_create(rater=rater, number=number, defaults=facts | {"choice": choice})


def next_unanswered(rater: Rater, after: int = 0) -> int | None:
    answered, count = set(rater.answers.values_list("number", flat=True)), rater.study.question_count
    return next((n for n in (*range(after + 1, count + 1), *range(1, after + 1)) if n not in answered), None)


def hand_in(rater: Rater) -> None:
    rater.handed_in = True
    rater.save(update_fields=["handed_in"])


def reply_of(prompt: Prompt, system: int, role: str) -> str:
    return prompt.replies[system][role] if system < len(prompt.replies) else prompt.text


def _slots(rater: Rater, numbers: Sequence[int]) -> list[Slot]:
    order = order_for(rater)
    if not all(1 <= number <= len(order) for number in numbers):
        raise Http404(f"The questions are numbered from 1 to {len(order):,}.")
    return [order[number - 1] for number in numbers]


def _role(study: Study, prompt: Prompt, slot: Slot) -> str:
    """Where the role is asked for, each run takes the roles in rotation, so the context gives no clue."""
    if slot.right is not None or slot.left == len(prompt.replies):
        return prompt.role
    roles = study.replies.roles
    return roles[(slot.position + slot.left) % len(roles)]
