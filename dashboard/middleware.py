from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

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


def refuse_nul(view: View) -> View:
    """PostgreSQL cannot store or even look for the NUL character."""

    def answer(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponse("An address cannot hold the NUL character.", status=400)
        return view(request)

    return answer
