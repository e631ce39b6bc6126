from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Figure:
    """A measured value with its 95% interval and the number of items behind it."""

    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    reason: str = ""  # why the value is undefined
    note: str = ""  # anything unusual about the interval

    def as_dict(self) -> dict[str, Any]:
        remarks = {key: text for key, text in (("reason", self.reason), ("note", self.note)) if text}
        return {"value": self.value, "low": self.low, "high": self.high, "n": self.n, **remarks}
