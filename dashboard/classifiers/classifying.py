"""Classifying dialogue that is in no corpus."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.core.files.uploadedfile import UploadedFile

from annotation.formats.archives import Source
from annotation.formats.base import Reading
from annotation.formats.reader import read_sources, read_text
from dashboard.loaded import loaded
from modeling.dialogue import Conversation
from modeling.errors import InputError
from worker.classifiers import require_predictor
from worker.models import Run

if TYPE_CHECKING:
    from modeling.you.classifier import Prediction

# A request holds a web thread while it is answered. An encoder reads some 40 mentions a second on one core.
MOST_MENTIONS, MOST_TURNS, MOST_MEGABYTES = 500, 5000, 5
_LARGER = "For more, import it and apply the run, or use `deixis predict`."


def classify(
    run: Run, text: str = "", file: UploadedFile | None = None
) -> tuple[list[Conversation], list[Prediction]]:
    require_predictor(run)
    if not (file or text.strip()):
        raise InputError("Give some dialogue, as text or as a file.")
    if (file.size or 0 if file else len(text)) > MOST_MEGABYTES * 2**20:
        raise InputError(f"The dialogue is larger than {MOST_MEGABYTES} MB. {_LARGER}")
    if file:
        source = Source(file.name or "the file", file.size or 0, lambda: file.open("rb"))
        conversations = _within_limits(read_sources([source], Reading()))
    else:
        conversations = _within_limits(read_text(text))
    return conversations, list(loaded(run).predict(conversations))


def as_record(prediction: Prediction) -> dict[str, Any]:
    """What `predict` prints and the API answers for one mention."""
    (conversation, position, mention), label, probability = prediction
    turn = prediction.example.turn
    return {
        "conversation": conversation.id,
        "turn": position,
        "speaker": turn.speaker,
        "start": mention.start,
        "end": mention.end,
        "form": turn.text[mention.start : mention.end],
        "label": label,
        "probability": probability,
        "marker": mention.marker,
        "text": turn.text,
    }


def _within_limits(conversations: Iterable[Conversation]) -> list[Conversation]:
    kept, turns, mentions = [], 0, 0
    for conversation in conversations:
        kept.append(conversation)
        turns += len(conversation.turns)
        mentions += sum(len(turn.mentions) for turn in conversation.turns)
        if mentions > MOST_MENTIONS or turns > MOST_TURNS:
            raise InputError(
                f"The dialogue has over {MOST_MENTIONS} mentions or {MOST_TURNS:,} turns. {_LARGER}"
            )
    return kept
