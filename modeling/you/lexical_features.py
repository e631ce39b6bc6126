"""What `svm-lexical` adds: the words around a mention, and the turns around its utterance."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise

from modeling.dialogue import Conversation, Turn
from modeling.you.examples import Example, by_conversation
from modeling.you.tokens import tokens

# Each block's share of the squared distance between two mentions.
WEIGHTS = {"around": 2.0, "utterance": 2.0, "speaker": 1.0, "replies": 1.0, "topic": 1.0, "floor": 0.5}
BY_RARITY = ("speaker", "replies", "topic")  # bags of words, in which a common word should count for little

_FILLERS = ("uh", "um", ",")
_ENDS = 40  # turns of a meeting's greetings or farewells; a short chat must not pass for these
_REACH = 500  # characters of one turn, so that a pasted log costs no more than a sentence


def lexical(examples: Sequence[Example]) -> dict[str, list[list[str]]]:
    """For each block, the names that each example has in it."""
    found = [names for each in by_conversation(examples) for names in _within(*each)]
    return {block: [names[block] for names in found] for block in WEIGHTS}


def _within(conversation: Conversation, examples: Sequence[Example]) -> Iterator[dict[str, list[str]]]:
    turns = conversation.turns

    @cache
    def words(position: int) -> list[str]:
        return tokens(turns[position].text[:_REACH])

    @cache
    def of_utterance(position: int) -> dict[str, list[str]]:
        def near(before: int, after: int) -> range:
            return range(max(0, position - before), min(len(turns), position + after + 1))

        def bag(positions: Sequence[int]) -> list[str]:
            return list(set(chain.from_iterable(map(words, positions))))

        speaker, own = turns[position].speaker, ["<s>", *words(position)]
        return {
            "utterance": list({*own, *map(" ".join, pairwise(own))}),
            "speaker": bag([i for i in near(6, 4) if i != position and turns[i].speaker == speaker]),
            "replies": bag([i for i in near(0, 3) if turns[i].speaker != speaker]),
            "topic": bag(near(15, 14)),
            "floor": _floor(turns, position),
        }

    return ({"around": _around(example), **of_utterance(example.position)} for example in examples)


def _around(example: Example) -> list[str]:
    text, start, end = example.turn.text, example.mention.start, example.mention.end
    form, *clitic = tokens(text[start:end])
    left = ["<s>"] * 3 + [word for word in tokens(text[max(0, start - 60) : start]) if word not in _FILLERS]
    right = clitic + [word for word in tokens(text[end : end + 60]) if word not in _FILLERS] + ["</s>"] * 4
    return [
        form,
        f"{left[-1]} _ {right[0]}",
        *(" ".join([*left[-n:], "_"]) for n in (1, 2, 3)),
        *(" ".join([form, *right[:n]]) for n in (1, 2, 3)),
        *{f"left: {word}" for word in left[-3:]},
        *{f"right: {word}" for word in right[:4]},
    ]


def _floor(turns: Sequence[Turn], position: int) -> list[str]:
    """Who talks before and after. A referential "you" tends to hand the floor over."""
    turn = turns[position]

    def share(others: Sequence[Turn]) -> int:
        total = sum(len(other.text) for other in others)
        own = sum(len(other.text) for other in others if other.speaker == turn.speaker)
        return min(3, 4 * own // total) if total else -1

    return [
        f"before {share(turns[max(0, position - 4) : position])}",
        f"next {share(turns[position + 1 : position + 3])}",
        f"after {share(turns[position + 1 : position + 5])}",
        f"length {min(5, len(turn.text) // 25)}",
        f"mentions {min(4, len(turn.mentions))}",
        f"opening or closing {len(turns) > 4 * _ENDS and min(position, len(turns) - position) < _ENDS}",
    ]
