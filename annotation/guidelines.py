"""What annotators are told. The classes are those of Gupta, Purver and Jurafsky (2007), and "you know"."""

from annotation.models import Plan

LONGEST = 50_000  # characters
DEFAULT = """\
Ask who the highlighted word points at. Read the turns around it before you decide.

## Generic
Anyone, or people in general. “One” or “people” could take its place.
> **You** can’t get a signal in a tunnel.
> When **you** hold it, the buttons are under **your** thumb.

## Singular
One person who is being addressed. Their name could take its place.
> Could **you** send me the log?
> I liked **your** second sketch.

## Plural
Several of the people addressed, or the group that the hearer stands for.
> Can **you** all see the screen?
> Do **you** ship to Norway?

## Reported
Someone addressed in quoted speech, and not in this conversation.
> The driver said, “**You** weren’t home.”

## Ambiguous
The context supports two readings equally. If you lean one way, give that label and mark it unsure.
> **You** could try a longer cable, I suppose.

## Discourse
“You know” as a filler, which could be left out. In “do you know where it is?” the verb is meant, \
so label that one as any other.
> It was, **you** know, a bit slow.
"""


def guidelines(plan: Plan) -> str:
    """In Markdown."""
    return plan.guidelines or DEFAULT
