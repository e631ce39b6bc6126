from django import template

from annotation.models import Mention

register = template.Library()
_REACH = 90


@register.filter
def excerpt(mention: Mention) -> tuple[str, str, str]:
    """The words before the mention, the mention, and the words after it."""
    text = mention.utterance.text
    before, after = text[: mention.start], text[mention.end :]
    return (
        before if len(before) <= _REACH else "…" + before[-_REACH:],
        text[mention.start : mention.end],
        after if len(after) <= _REACH else after[:_REACH] + "…",
    )
