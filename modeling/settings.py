"""One definition of a model's settings drives its form, its API schema and `--set`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Self, get_args

import msgspec
from msgspec import inspect

from modeling.errors import InputError


@dataclass(frozen=True)
class Parameter:
    """One setting, described for whoever has to ask for it."""

    name: str
    title: str
    help: str
    kind: Literal["integer", "number", "switch", "choice", "choices", "text"]
    default: Any
    annotation: Any
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    advanced: bool = False

    @property
    def expected(self) -> str:
        if self.kind in ("integer", "number"):
            noun = "a whole number" if self.kind == "integer" else "a number"
            return f"{noun} from {self.low:,} to {self.high:,}"
        return {
            "switch": "true or false",
            "choice": f"one of {', '.join(self.choices)}",
            "choices": f"one or more of {', '.join(self.choices)}",
            "text": "a short text",
        }[self.kind]

    def parse(self, value: Any) -> Any:
        """Read a value from JSON, or as typed in a form or on the command line."""
        typed = value
        if isinstance(value, str):
            spelling = {choice.lower(): choice for choice in self.choices}
            if self.kind == "choices":
                names = value.lower().replace("+", " ").replace(",", " ").split()
                typed = [spelling.get(name, name) for name in names]
            else:
                typed = spelling.get(value.strip().lower(), value.strip())
        try:
            return msgspec.convert(typed, self.annotation, strict=False)
        except msgspec.ValidationError:
            raise InputError(f"{self.name} must be {self.expected}, not {value!r}.") from None


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Subclass with fields such as `Annotated[int, Meta(ge=1, le=100, title=..., description=...)]`.

    Every field has a default and every number both bounds. `extra={"advanced": True}` folds a field
    away in the form. Rules that span fields raise `InputError` from `__post_init__`.
    """

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        known = parameters(cls)
        if unknown := [name for name in values if name not in known]:
            raise InputError(f"There is no setting {unknown[0]!r}. The settings are: {', '.join(known)}.")
        return cls(**{name: known[name].parse(value) for name, value in values.items()})

    def as_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self))


@cache
def parameters(settings: type[Settings]) -> dict[str, Parameter]:
    return {field.name: _describe(field) for field in msgspec.structs.fields(settings)}


def _describe(field: msgspec.structs.FieldInfo) -> Parameter:
    described = inspect.type_info(field.type)
    assert isinstance(described, inspect.Metadata), f"{field.name} needs a title"
    schema = described.extra_json_schema or {}
    declared = get_args(field.type)[0]  # msgspec sorts a Literal's values; this keeps their order
    facts: dict[str, Any]
    match described.type:
        case inspect.IntType(ge=low, le=high):
            facts = {"kind": "integer", "low": low, "high": high}
        case inspect.FloatType(ge=least, le=most):
            facts = {"kind": "number", "low": least, "high": most}
        case inspect.BoolType():
            facts = {"kind": "switch"}
        case inspect.LiteralType():
            facts = {"kind": "choice", "choices": get_args(declared)}
        case inspect.VarTupleType(item_type=inspect.LiteralType()):
            facts = {"kind": "choices", "choices": get_args(get_args(declared)[0])}
        case _:
            facts = {"kind": "text"}
    return Parameter(
        name=field.name,
        title=schema["title"],
        help=schema.get("description", ""),
        default=field.default,
        annotation=field.type,
        advanced=(described.extra or {}).get("advanced", False),
        **facts,
    )
