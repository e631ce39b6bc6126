from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation import plans
from annotation.access import corpus_named
from annotation.guidelines import guidelines
from dashboard.management.base import DeixisCommand
from dashboard.management.training import pairs
from modeling.errors import InputError


class Command(DeixisCommand):
    help = "Show or change what is labelled in a corpus, by how many people, and under which guidelines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help=", ".join(plans.SETTINGS)
        )
        parser.add_argument(
            "--guidelines",
            nargs="?",
            const=True,
            type=Path,
            metavar="FILE",
            help="print the guidelines, after replacing them with this Markdown file if one is given",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        from dashboard.api.plan import PlanSerializer, plan_changes

        corpus, given = corpus_named(options["corpus"]), pairs(options["set"], "--set")
        if unknown := given.keys() - set(plans.SETTINGS):
            raise InputError(f"A plan has no {min(unknown)!r}. It has: {', '.join(plans.SETTINGS)}.")
        cleared = {name: None for name in ("sample", "reference") if given.get(name) == ""}
        form = plan_changes(corpus, given | cleared)
        if not form.is_valid():
            raise InputError(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
        changes = dict(form.validated_data)
        if isinstance(options["guidelines"], Path):
            changes["guidelines"] = _text_of(options["guidelines"])
        plan = plans.change_plan(None, corpus, **changes) if changes else plans.plan_of(corpus)
        return {"guidelines": guidelines(plan)} if options["guidelines"] else PlanSerializer(plan).data

    def show(self, result: dict[str, Any]) -> None:
        if "guidelines" in result:
            self.stdout.write(result["guidelines"])
        else:
            self.table(("Setting", "Value"), ((k, "" if v is None else v) for k, v in result.items()))


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text.") from None
