from collections.abc import Sequence

from playwright.sync_api import Page

from benchmarks.peers.peer import PASSWORD, USERNAME, Peer
from modeling.dialogue import SENSES

_TOKEN = "benchmark"
_CHOICES = "".join(f'<Choice value="{sense}"/>' for sense in SENSES)
_INTERFACE = (
    f'<View><Text name="text" value="$text"/><Choices name="sense" toName="text">{_CHOICES}</Choices></View>'
)
_TASKS_A_REQUEST = 20_000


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
        for start in range(0, len(texts), _TASKS_A_REQUEST):
            tasks = [{"text": text} for text in texts[start : start + _TASKS_A_REQUEST]]
            self.call("POST", "/api/projects/1/import", json=tasks)

    def fetch_and_save(self) -> None:
        task = self.call("GET", "/api/projects/1/next")
        result = {
            "from_name": "sense",
            "to_name": "text",
            "type": "choices",
            "value": {"choices": SENSES[:1]},
        }
        self.call("POST", f"/api/tasks/{task['id']}/annotations", json={"result": [result]})

    def open_screen(self, page: Page) -> None:
        page.goto(f"{self.url}/user/login/")
        page.fill("[name=email]", USERNAME)
        page.fill("[name=password]", PASSWORD)
        with page.expect_navigation():
            page.press("[name=password]", "Enter")
        page.goto(f"{self.url}/projects/1/data?labeling=1")
