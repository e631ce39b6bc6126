from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from modeling.errors import InputError


class InputErrorMiddleware(MiddlewareMixin):
    """Shows a user's mistake that no form caught."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, InputError):
            return None
        if request.headers.get("HX-Request"):  # app.js shows the text as a notice
            return HttpResponse(str(exception), content_type="text/plain; charset=utf-8", status=400)
        return render(request, "400.html", {"problem": str(exception)}, status=400)
