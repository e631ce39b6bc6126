"""What the models are asked to continue: a test conversation cut short or a typed one, and the chat since."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from annotation.formats.reader import read_text
from modeling.conversation.contexts import Context, opens_well, sensible_cut
from modeling.dialogue import Conversation, Turn
from modeling.errors import InputError
from worker.held_out import MOST_ROLES, roles_of, unseen_by_all
from worker.models import Run


@dataclass(frozen=True)
class Scene:
    context: Context
    added: Sequence[Turn]
    known_roles: Sequence[str]

    @property
    def turns(self) -> list[Turn]:
        return [*self.context.turns, *self.added]

    @property
    def truth(self) -> Turn | None:
        return None if self.added else self.context.truth

    @property
    def roles(self) -> list[str]:
        """The grid's columns. Of many roles, it has those that speak nearest the cut."""
        nearest = [turn.role for turn in (self.truth, *reversed(self.turns)) if turn]
        ranked = dict.fromkeys(role for role in (*nearest, *self.known_roles) if role in self.known_roles)
        shown = list(ranked)[:MOST_ROLES]
        return [role for role in self.known_roles if role in shown]


def set_scene(
    runs: Sequence[Run],
    conversation: str = "",
    cut: int | None = None,
    text: str = "",
    added: Sequence[Turn] = (),
) -> Scene:
    """From `text` if there is any, else from the test conversation with this id, or a likely one."""
    if not runs:
        raise InputError("This corpus has no conversation model yet. Train one first.")
    roles = roles_of(runs)
    if text.strip():
        talk = only_conversation(read_text(text), roles)
        return Scene(Context(talk, len(talk.turns) if cut is None else cut), added, roles)
    talk = pick(unseen_by_all(runs), conversation)
    return Scene(Context(talk, sensible_cut(talk) if cut is None else cut), added, roles)


def pick(held_out: Mapping[str, Conversation], key: str) -> Conversation:
    if not held_out:
        raise InputError(
            "These runs have no test conversation in common. Choose runs trained on the same data."
        )
    if key and key not in held_out:
        raise InputError(f"“{key[:100]}” is not a test conversation of every chosen run.")
    return held_out[key] if key else max(held_out.values(), key=opens_well)


def find(held_out: Mapping[str, Conversation], words: str, after: str = "") -> str:
    """The id of the conversation that has `words` as its id, or else of the next one that says them."""
    if (words := words.strip()) in held_out:
        return words
    keys, wanted = list(held_out), words.lower().split()
    start = keys.index(after) + 1 if after in held_out else 0
    for key in keys[start:] + keys[:start]:
        said = " ".join(turn.text for turn in held_out[key].turns).lower()
        if all(word in said for word in wanted):
            return key
    raise InputError(f"No test conversation has “{words[:100]}” as its id or in its text.")


def only_conversation(conversations: Sequence[Conversation], roles: Sequence[str]) -> Conversation:
    """Where every speaker is named for a role, as in "Responder: …", those are their roles."""
    if len(conversations) != 1:
        raise InputError("The context must be one conversation, but there are several.")
    turns = conversations[0].turns
    if all(turn.speaker.lower() in roles for turn in turns):
        for turn in turns:
            turn.role = turn.speaker.lower()
    return conversations[0]
