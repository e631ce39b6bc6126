from collections.abc import Callable
from itertools import chain
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from dashboard.api.errors import error

View = Callable[[HttpRequest], HttpResponse]

# What Django answers by itself, before or after the API's own views.
PROBLEMS = {
    400: ("invalid", "The request is malformed or too large, or names a host that this server is not."),
    404: ("not_found", "There is nothing at this address. Every address of the API ends with a slash."),
    500: ("server_error", "The server failed. Its log gives the cause."),
}


def api_errors_as_json(view: View) -> View:
    def answer(request: HttpRequest) -> HttpResponse:
        response = view(request)
        page = response.get("Content-Type", "").startswith("text/html")
        if page and request.path.startswith("/api/v1/") and response.status_code in PROBLEMS:
            return JsonResponse(error(*PROBLEMS[response.status_code]), status=response.status_code)
        return response

    return answer


class RefuseUnstorable(MiddlewareMixin):
    """What a database cannot store or even look for: the NUL character, and an id of over 63 bits."""

    def process_view(
        self, request: HttpRequest, view: View, args: tuple[Any, ...], parts: dict[str, Any]
    ) -> HttpResponse | None:
        if any(isinstance(part, int) and part >= 2**63 for part in parts.values()):
            raise Http404
        typed = [request.path, *chain.from_iterable(values for _, values in request.GET.lists())]
        if not request.path.startswith("/api/v1/"):  # the API reads a body only once it knows who sent it
            typed += chain.from_iterable(values for _, values in request.POST.lists())
        if any("\0" in text for text in typed):
            return HttpResponse("Text cannot hold the NUL character.", status=400)
        return None
