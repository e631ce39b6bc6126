"""The sidebar. A corpus's links show to those who have the right to follow them."""

from typing import NamedTuple

from annotation.access import Right


class Link(NamedTuple):
    title: str
    route: str
    right: Right = Right.VIEW


SITE = [
    Link("Corpora", "home"),
]

CORPUS: dict[str, list[Link]] = {
    "Explore": [
    ],
    "Annotate": [
    ],
    "Model": [
    ],
    "Manage": [
    ],
}
