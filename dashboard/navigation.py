"""The sidebar. A corpus's links show to those who have the right to follow them."""

from typing import NamedTuple

from annotation.access import Right


class Link(NamedTuple):
    title: str
    route: str  # also the name of its icon, in icons.svg
    right: Right = Right.VIEW


SITE = [
    Link("Corpora", "home"),
    Link("Import", "import"),
    Link("Jobs", "jobs"),
]

CORPUS: dict[str, list[Link]] = {
    "Explore": [
        Link("Overview", "corpus"),
        Link("Conversations", "conversations"),
        Link("Search", "mentions"),
        Link("Import and export", "corpus-data"),
    ],
    "Annotate": [
        Link("Label", "label", Right.LABEL),
        Link("Agreement", "agreement", Right.SEE_LABELS),
        Link("Adjudicate", "adjudicate", Right.ADJUDICATE),
        Link("Team", "team", Right.SEE_LABELS),
    ],
    "Model": [
        Link("Train", "train", Right.MANAGE),
        Link("Runs", "runs", Right.SEE_LABELS),
        Link("Compare", "compare", Right.SEE_LABELS),
        Link("“You” classifiers", "classifiers", Right.SEE_LABELS),
        Link("Generation studio", "studio", Right.SEE_LABELS),
        Link("Look inside", "inspect", Right.SEE_LABELS),
        Link("Blind review", "reviews"),
    ],
}
