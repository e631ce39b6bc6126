import json
from collections.abc import Sequence

from playwright.sync_api import Page

from benchmarks.peers.peer import Peer
from modeling.dialogue import SENSES

_CONFIG = {
    "annotation_task_name": "Mentions",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True},
    "require_password": False,
    "review_mode": {"enabled": True, "delay_ms": 0},
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "sense",
            "description": "Who is meant?",
            "labels": SENSES,
            "sequential_key_binding": True,
        }
    ],
}


class Potato(Peer):
    """It reads its items when it starts, so it runs only once it has some."""

    name, venv, requirements = "Potato", "potato", ["potato-annotation==2.12.1"]
    keys = ("1",)
    item_selector = "#instance-text"

    def start(self) -> None:
        if (self.home / "items.jsonl").exists():
            (self.home / "config.yaml").write_text(json.dumps(_CONFIG))  # JSON is YAML
            self.serve("potato", "start", "config.yaml", "--host", "127.0.0.1", "--port", self.port)

    def load(self, texts: Sequence[str]) -> None:
        lines = (json.dumps({"id": str(number), "text": text}) for number, text in enumerate(texts))
        (self.home / "items.jsonl").write_text("\n".join(lines))

    def open_screen(self, page: Page) -> None:
        page.goto(self.url)
        name = page.locator("[name=email]:visible").first
        name.fill("annotator1")
        name.press("Enter")
