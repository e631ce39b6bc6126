from typing import Any

from annotation import sample
from dashboard.management.base import DeixisCommand


class Command(DeixisCommand):
    help = "Load the sample: a small model-written, model-labelled corpus named Sample."

    def run(self, **options: Any) -> dict[str, int]:
        self.report = sample.load(None)
        return self.report.added

    def show(self, result: Any) -> None:
        self.stdout.write(self.report.summary)
