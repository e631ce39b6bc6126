from typing import Any

from annotation.access import corpora_for
from dashboard.management.base import DeixisCommand

KEYS = "id", "name", "conversations", "utterances", "mentions"


class Command(DeixisCommand):
    help = "List the corpora."

    def run(self, **options: Any) -> list[dict[str, Any]]:
        fields = "pk", "name", "conversation_count", "utterance_count", "mention_count"
        return [
            dict(zip(KEYS, row, strict=True)) for row in corpora_for(None).order_by("pk").values_list(*fields)
        ]

    def show(self, result: list[dict[str, Any]]) -> None:
        self.table(KEYS, [list(row.values()) for row in result])
