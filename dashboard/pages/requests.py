from typing import Any

from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails


class SignedIn(HttpRequest):
    """The type of a request that has passed the middleware."""

    user: User
    htmx: HtmxDetails


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    """The page of a queryset or list that `?page=` names; partials/pagination.html links the others."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
