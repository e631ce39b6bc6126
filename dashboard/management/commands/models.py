from typing import Any

from django.core.management.base import CommandParser

from dashboard.api.models import ModelSerializer
from dashboard.comparison.tables import setting_written
from dashboard.management.base import DeixisCommand
from modeling.models import all_models, get_model


class Command(DeixisCommand):
    help = "List the models that can be trained, or one model's settings."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", nargs="?")

    def run(self, **options: Any) -> Any:
        if options["model"]:
            return ModelSerializer(get_model(options["model"])).data
        return ModelSerializer(list(all_models().values()), many=True).data

    def show(self, result: Any) -> None:
        if isinstance(result, list):
            self.table(["Model", "Summary"], [(model["name"], model["summary"]) for model in result])
            return
        rows = [
            (each["name"], setting_written(each["default"]), each["expected"], each["help"])
            for each in result["settings"]
        ]
        self.table(["Setting", "Default", "Takes", "Meaning"], rows)
