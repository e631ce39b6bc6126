"""The answer once django-axes has counted too many wrong passwords."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from dashboard.api.errors import error


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    if request.path.startswith("/api/"):
        message = "The password was wrong too many times. Try again in ten minutes."
        return JsonResponse(error("throttled", message), status=429)
    return render(request, "accounts/locked.html", {"failure_limit": settings.AXES_FAILURE_LIMIT}, status=429)
