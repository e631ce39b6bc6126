import json
from collections.abc import Sequence
from typing import Any

from benchmarks.peers.peer import PASSWORD, USERNAME, Peer
from modeling.dialogue import SENSES
from tests.installation import wait_for

_TASK = "DocumentClassification"


class Doccano(Peer):
    """The items are in project 1."""

    name, venv = "doccano", "doccano"
    requirements = ["doccano==1.8.4", "marshmallow<4", "setuptools<80", "numpy<2"]
    labelled = 0

    def start(self) -> None:
        self.environment |= {
            "DOCCANO_HOME": str(self.home),
            "DATABASE_URL": f"sqlite:///{self.home}/db.sqlite3",
            "MEDIA_ROOT": str(self.home / "media"),
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "STANDALONE": "True",
        }
        if not (self.home / "db.sqlite3").exists():
            account = ("--username", USERNAME, "--password", PASSWORD, "--email", USERNAME)
            for command in (("init",), ("createuser", *account)):
                assert self.spawn("doccano", *command).wait() == 0, (self.home / "output.log").read_text()
        # Its own launcher binds every interface.
        backend = next(self.programs().parent.glob("lib/*/site-packages/backend"))
        self.serve("gunicorn", "--bind", f"127.0.0.1:{self.port}", "--pythonpath", backend, "config.wsgi")
        key = self.call("POST", "/v1/auth/login/", json={"username": USERNAME, "password": PASSWORD})["key"]
        self.http.cookies.clear()
        self.http.headers["Authorization"] = f"Token {key}"

    def start_worker(self) -> None:
        """Imports and exports need it. Call it first to keep its start out of a timing."""
        log = self.home / "output.log"
        if " ready." not in log.read_text():
            self.spawn("doccano", "task")
            wait_for(lambda: " ready." in log.read_text(), 300)

    def result_of(self, task: dict[str, str]) -> Any:
        def ended() -> Any:
            status = self.call("GET", f"/v1/tasks/status/{task['task_id']}")
            return status["ready"] and status

        status = wait_for(ended, 3600)
        assert not status["error"], status
        return status["result"]

    def load(self, texts: Sequence[str]) -> None:
        self.start_worker()
        kind = {"project_type": _TASK, "resourcetype": "TextClassificationProject"}
        about = {"name": "Mentions", "description": "Mentions", "single_class_classification": True}
        self.call("POST", "/v1/projects", json=kind | about)
        for sense in SENSES:
            self.call("POST", "/v1/projects/1/category-types", json={"text": sense})
        lines = "\n".join(json.dumps({"text": text, "label": []}) for text in texts)
        upload = self.call("POST", "/v1/fp/process/", files={"filepond": ("items.jsonl", lines)})
        request = {"uploadIds": [upload], "format": "JSONL", "task": _TASK}
        self.result_of(self.call("POST", "/v1/projects/1/upload", json=request))
        assert self.call("GET", "/v1/projects/1/examples?limit=1")["count"] == len(texts)

    def fetch_and_save(self) -> None:
        """As its screen does, less the calls for the item's labels and its "done" mark."""
        (item,) = self.call("GET", f"/v1/projects/1/examples?limit=1&offset={self.labelled}")["results"]
        self.call("POST", f"/v1/projects/1/examples/{item['id']}/categories", json={"label": 1})
        self.labelled += 1
