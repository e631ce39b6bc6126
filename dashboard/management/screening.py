"""A terminal obeys control characters, and users' text may hold them. Commands print a space for each."""

import re
from typing import Any

from django.core.management.base import OutputWrapper

_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def screened(text: str) -> str:
    return _CONTROL.sub(" ", text)


class ScreenedOutput(OutputWrapper):
    def __init__(self, plain: OutputWrapper) -> None:
        super().__init__(plain._out)
        self.style_func = plain.style_func

    def write(self, msg: str = "", *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        super().write(screened(msg), *args, **kwargs)
