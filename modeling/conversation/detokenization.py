"""Tokens back into text that reads as typed, and that a model reads as the same tokens."""

from collections.abc import Sequence

from modeling.conversation.tokens import tokenize

_CLOSERS = frozenset(",.!?;:)]}%…”")
_OPENERS = frozenset("([{$#~“")
_QUOTES = frozenset("\"'`")


def detokenize(tokens: Sequence[str]) -> str:
    chunks: list[list[str]] = []  # the runs of tokens that no space parts
    quoting: set[str] = set()
    sticks = False  # the last token takes no space after it
    for i, token in enumerate(tokens):
        joins = sticks or token in _CLOSERS or not token.strip(".") or token in quoting
        if token == "/" and chunks:  # "and/or", but "edit /etc/fstab"
            joins = joins or "/" in chunks[-1] or "/" not in tokens[i + 2 : i + 3]
        if token in _QUOTES:
            quoting ^= {token}
        following = tokens[i + 1] if i + 1 < len(tokens) else ""
        option = token == "-" and (len(following) == 1 or (bool(chunks) and chunks[-1] == ["-"]))
        sticks = token in _OPENERS or token in quoting or token == "/" or option
        if joins and chunks and tokenize("".join([*chunks[-1], token])) == [*chunks[-1], token]:
            chunks[-1].append(token)
        else:
            chunks.append([token])
    return " ".join("".join(chunk) for chunk in chunks)


def as_a_model_writes(text: str) -> str:
    """A person's turn in the case and spacing of generated ones, so that its looks give nothing away."""
    return detokenize(tokenize(text))
