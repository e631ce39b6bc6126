"""A conversation as a model sees it: what surprises it, and which topics it finds."""

from collections.abc import Sequence
from typing import Any

from dashboard.loaded import loaded
from dashboard.studio.scenes import pick
from modeling.conversation.surprise import advantage, perplexity, surprise
from modeling.dialogue import Turn
from modeling.errors import InputError
from worker.held_out import unseen_by_all
from worker.models import Run

TOP_WORDS = 10


def surprise_in(runs: Sequence[Run], turns: Sequence[Turn], start: int = 0) -> dict[str, Any]:
    """The turns from `start` on, under one run or two. `bits` and `unknown` have an entry for each."""
    from modeling.conversation.compute import single_threaded

    with single_threaded():
        by_run = [surprise(loaded(run), turns)[start:] for run in runs]

    def described(turn: Turn, *readings: list) -> dict[str, Any]:
        tokens = [
            {
                "text": each[0].text,
                "ends_turn": each[0].ends_turn,
                "bits": [token.bits for token in each],
                "unknown": [token.unknown for token in each],
                "advantage": advantage(*each) if len(each) == 2 else None,
            }
            for each in zip(*readings, strict=True)
        ]
        return {"speaker": turn.speaker, "role": turn.role, "tokens": tokens}

    return {
        "turns": [described(*each) for each in zip(turns[start:], *by_run, strict=True)],
        "perplexities": [perplexity([token for turn in reading for token in turn]) for reading in by_run],
    }


def surprise_at(runs: Sequence[Run], conversation: str) -> dict[str, Any]:
    """In the test conversation with this id, or in a likely one."""
    talk = pick(unseen_by_all(runs), conversation)
    return {"conversation": talk.id, **surprise_in(runs, talk.turns)}


def topics_at(run: Run, conversation: str) -> dict[str, Any]:
    topics, talk = topics_of(run), pick(unseen_by_all([run]), conversation)
    return {"topics": topics, "conversation": talk.id, "mix": topic_mix(run, talk.turns)}


def has_topics(run: Run) -> bool:
    return bool(run.settings.get("topics"))


def topics_of(run: Run) -> list[dict[str, Any]]:
    """Numbered from 1, and listed by the share of the training text that each accounts for."""
    if not has_topics(run):
        raise InputError(f"{run.title} has no topics. LDA-Conv and R-LDA-Conv have.")
    topics = loaded(run).topics
    sizes = topics.weights.sum(axis=1)
    shares = (sizes / max(sizes.sum(), 1e-30)).tolist()
    words = topics.top_words(TOP_WORDS)
    return [
        {"topic": i + 1, "share": shares[i], "words": [{"word": w, "probability": p} for w, p in words[i]]}
        for i in sorted(range(len(shares)), key=lambda i: -shares[i])
    ]


def topic_mix(run: Run, turns: Sequence[Turn]) -> list[list[float]]:
    """The mix once each turn has been said, which is what the model sees as it predicts the next."""
    from modeling.conversation.compute import single_threaded

    with single_threaded():
        return loaded(run).topic_mix(turns)[1:].tolist()
