"""What the views under corpora/<id>/ share."""

from collections.abc import Iterable
from typing import cast

from django.contrib.auth.models import User
from rest_framework import generics
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from annotation.access import Right, get_corpus
from annotation.models import Corpus


def actor_of(request: Request) -> User:
    return cast(User, request.user)


class InCorpus(generics.GenericAPIView):
    filter_backends = []

    def corpus(self, right: Right = Right.VIEW) -> Corpus:
        return get_corpus(actor_of(self.request), self.kwargs["pk"], right)


class AnyAccept(DefaultContentNegotiation):
    """For a view that sends a file: only its errors are rendered, and those are always JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
