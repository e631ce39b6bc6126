import json
from collections.abc import Iterable, Sequence
from typing import Any

from playwright.sync_api import Page

from benchmarks.peers.peer import PASSWORD, USERNAME, Peer
from modeling.dialogue import SENSES

_TOKEN = "benchmark"
_CHOICES = "".join(f'<Choice value="{sense}"/>' for sense in SENSES)
_INTERFACE = (
    f'<View><Text name="text" value="$text"/><Choices name="sense" toName="text">{_CHOICES}</Choices></View>'
)


def _annotation(sense: str) -> dict[str, Any]:
    chosen = {"from_name": "sense", "to_name": "text", "type": "choices", "value": {"choices": [sense]}}
    return {"result": [chosen]}


class LabelStudio(Peer):
    """The items are in project 1."""

    name, venv, requirements = "Label Studio", "label-studio", ["label-studio==1.23.2"]
    keys = ("1", "Control+Enter")
    item_selector = ".lsf-richtext__container"

    def start(self) -> None:
        self.environment |= dict.fromkeys(("SENTRY_DSN", "FRONTEND_SENTRY_DSN"), "")
        self.environment |= dict.fromkeys(("COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"), "false")
        self.environment["FEATURE_FLAGS_OFFLINE"] = "true"
        self.http.headers["Authorization"] = f"Token {_TOKEN}"
        self.serve(
            *("label-studio", "start", "--no-browser", "--data-dir", self.home),
            *("--internal-host", "127.0.0.1", "--port", self.port, "--log-level", "ERROR"),
            *("--username", USERNAME, "--password", PASSWORD),
            *("--enable-legacy-api-token", "--user-token", _TOKEN),
        )

    def load(self, texts: Sequence[str]) -> None:
        self.call("POST", "/api/projects", json={"title": "Mentions", "label_config": _INTERFACE})
        if texts:
            self.upload(json.dumps([{"text": text} for text in texts]).encode())

    @staticmethod
    def tasks(texts: Sequence[str], senses: Iterable[str]) -> bytes:
        """A file of labelled items. Context has its own field, so a search reads what Deixis's reads."""
        tasks = []
        for item, sense in zip(texts, senses, strict=False):
            context, _, text = item.rpartition("\n")
            tasks.append({"data": {"context": context, "text": text}, "annotations": [_annotation(sense)]})
        return json.dumps(tasks).encode()

    def upload(self, tasks: bytes) -> None:
        self.call("POST", "/api/projects/1/import", data=tasks, headers={"Content-Type": "application/json"})

    def search(self, word: str, size: int) -> list[Any]:
        """As its data manager asks."""
        test = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String", "value": word}
        query = json.dumps({"filters": {"conjunction": "and", "items": [test]}})
        asked = {"project": 1, "page": 1, "page_size": size, "query": query}
        return self.call("GET", "/api/tasks", params=asked)["tasks"]

    def export(self) -> bytes:
        """As its Export button asks."""
        response = self.http.get(f"{self.url}/api/projects/1/export", params={"exportType": "JSON"})
        response.raise_for_status()
        return response.content

    def fetch_and_save(self) -> None:
        task = self.call("GET", "/api/projects/1/next")
        self.call("POST", f"/api/tasks/{task['id']}/annotations", json=_annotation(SENSES[0]))

    def open_screen(self, page: Page) -> None:
        page.goto(f"{self.url}/user/login/")
        page.fill("[name=email]", USERNAME)
        page.fill("[name=password]", PASSWORD)
        with page.expect_navigation():
            page.press("[name=password]", "Enter")
        page.goto(f"{self.url}/projects/1/data?labeling=1")
