"""Every API error has one shape: {"error": {"code", "message", "fields"}}."""

from collections.abc import Iterator
from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from modeling.errors import InputError


def error(code: str, message: str, fields: dict[str, str] | None = None) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "fields": fields or {}}}


def handle(exception: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(exception, InputError):
        return Response(error("invalid", str(exception)), status=400)
    response = exception_handler(exception, context)
    if response is None:
        return None
    if isinstance(exception, ValidationError):
        problems = list(_problems(exception.detail))
        message = " ".join(f"{field}: {text}" if field else text for field, text in problems)
        response.data = error("invalid", message, {field: text for field, text in problems if field})
    else:
        response.data = error(response.data["detail"].code, response.data["detail"])
    return response


def _problems(detail: Any, field: str = "") -> Iterator[tuple[str, str]]:
    """DRF's nested messages, each with its dotted path, such as `labels.0.mention`."""
    if isinstance(detail, list) and all(isinstance(text, str) for text in detail):
        yield field, " ".join(detail)
    elif isinstance(detail, dict | list):
        for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
            yield from _problems(inner, field if key == "non_field_errors" else f"{field}.{key}".lstrip("."))
    else:
        yield field, str(detail)
