"""An utterance as HTML, with its mentions marked. Built here, since a template takes ten times as long."""

import re
from collections.abc import Callable, Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe

from annotation.browsing import SeenMention


def marked(
    text: str,
    mentions: Sequence[SeenMention],
    link: Callable[[int], str] | None = None,
    hits: re.Pattern[str] | None = None,
) -> SafeString:
    """Each mention is followed by its label in words, and leads to `link(its id)`."""
    parts, done = [], 0
    for mention in mentions:
        word = f"<mark>{escape(text[mention.start : mention.end])}</mark>"
        if verdict := mention.verdict:
            title = escape("\n".join(f"{name}: {sense}" for name, sense in mention.labels.items()))
            word += f'<span class="badge {verdict}" title="{title}">{verdict}</span>'
        if link:
            word = f'<a class="mention" href="{link(mention.id)}">{word}</a>'
        parts += [emphasised(text[done : mention.start], hits), word]
        done = mention.end
    return mark_safe("".join([*parts, emphasised(text[done:], hits)]))


def emphasised(text: str, hits: re.Pattern[str] | None) -> SafeString:
    """What a search found stands out."""
    parts = hits.split(text) if hits else [text]
    return mark_safe(
        "".join(f"<b>{escape(part)}</b>" if n % 2 else escape(part) for n, part in enumerate(parts))
    )
