"""What every conversation goes through, whichever reader it comes from."""

from collections.abc import Sequence
from hashlib import blake2b

from msgspec import json, structs

from annotation.formats import limits
from annotation.formats.base import Excerpt
from modeling.dialogue import Conversation, Label, Mention, Turn, Word, assign_roles
from modeling.errors import InputError
from modeling.you.forms import find_mentions


def digest(conversation: Conversation) -> str:
    """The same for conversations in which the same people say the same."""
    said = [(turn.speaker, turn.text) for turn in conversation.turns]
    return blake2b(json.encode(said), digest_size=16).hexdigest()


def complete(conversation: Conversation) -> Conversation:
    """Check a conversation, and give it an id, roles and mentions where it has none."""
    _check_names(conversation.id, conversation.group, conversation.tagset)
    for number, turn in enumerate(conversation.turns, 1):
        try:
            _complete_turn(turn, conversation.spoken, loose=isinstance(conversation, Excerpt))
        except InputError as error:
            raise InputError(f"Turn {number}: {error}") from None
    conversation.id = conversation.id or digest(conversation)[:12]
    assign_roles(conversation)
    return conversation


def mention_at(mentions: Sequence[Mention], start: int, end: int) -> Mention | None:
    """The one mention that a span touches: other tools mark the "you" of "you're", or a space with it."""
    touched = [mention for mention in mentions if mention.start < end and start < mention.end]
    return touched[0] if len(touched) == 1 and start < end else None


def _complete_turn(turn: Turn, spoken: bool, loose: bool) -> None:
    if len(turn.text) > limits.UTTERANCE:
        raise InputError(f"an utterance may have up to {limits.UTTERANCE:,} characters.")
    turn.text = turn.text.replace("\0", "\ufffd")  # PostgreSQL cannot store it
    turn.role = turn.role.strip().lower()
    if turn.distractors:
        turn.distractors = tuple(text.replace("\0", "\ufffd") for text in turn.distractors)
    _check_names(turn.speaker, turn.role, turn.act, turn.raw_act, turn.addressee, turn.sent)
    given, turn.mentions = turn.mentions, find_mentions(turn.text, spoken)
    if given or turn.words:
        spans: tuple[Mention | Word, ...] = (*given, *turn.words)
        for span in spans:
            _check_span(turn.text, span.start, span.end)
        _check_names(*{word.pos for word in turn.words})
        _keep_given(turn, given)
    for label in turn.labels:
        _check_names(label.annotator)
        label.note = label.note.replace("\0", "\ufffd")
        if not label.annotator.strip():
            raise InputError("a label needs the name of its annotator.")
        if not loose:
            _snap(label, turn)


def _keep_given(turn: Turn, given: tuple[Mention, ...]) -> None:
    """The source's word on a mention outranks the finder's. Its bare gold becomes a label."""
    kept = {(mention.start, mention.end): mention for mention in turn.mentions}
    for mention in given:
        span = mention.start, mention.end
        if span not in kept and any(start < mention.end and mention.start < end for start, end in kept):
            raise InputError(f"the mention at {mention.start}–{mention.end} overlaps another.")
        kept[span] = structs.replace(mention, id=None)
        if mention.gold and not any((label.start, label.end) == span for label in turn.labels):
            turn.labels += (Label(*span, "gold", mention.gold),)
    turn.mentions = tuple(kept[span] for span in sorted(kept))


def _snap(label: Label, turn: Turn) -> None:
    _check_span(turn.text, label.start, label.end)
    mention = mention_at(turn.mentions, label.start, label.end)
    if not mention:
        marked = turn.text[label.start : label.end][:40]
        raise InputError(
            f"the label at {label.start}–{label.end} marks “{marked}”, which is not one you-form."
        )
    label.start, label.end = mention.start, mention.end


def _check_span(text: str, start: int, end: int) -> None:
    if not 0 <= start < end <= len(text):
        raise InputError(f"the span {start}–{end} does not lie within the text of {len(text)} characters.")


def _check_names(*names: str) -> None:
    joined = "".join(names)
    if "\0" in joined:
        raise InputError("a name or tag holds a NUL character.")
    if len(joined) > limits.NAME and len(longest := max(names, key=len)) > limits.NAME:
        raise InputError(f"a name or tag may have up to {limits.NAME} characters: “{longest[:40]}…”")
