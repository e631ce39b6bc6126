from collections.abc import Mapping
from typing import IO, Any

import msgspec
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser


class Json(JSONParser):
    """Refuses what a database would: NUL, and half a surrogate pair."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read()
        if b"\\u0000" in body.replace(b"\\\\", b""):
            raise ParseError("Text cannot hold the NUL character.")
        try:
            value = msgspec.json.decode(body)
        except (ValueError, RecursionError) as error:
            raise ParseError(f"The body cannot be read as JSON: {error}") from error
        if not isinstance(value, dict):
            raise ParseError("The body must be a JSON object.")
        return value
