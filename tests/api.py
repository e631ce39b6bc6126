"""The REST API of a running server."""

import requests

from tests.installation import ROOT, wait_for

SAMPLE = ROOT / "annotation" / "sample" / "conversations.jsonl"
TINY = {"epochs": 1, "embedding_size": 8, "hidden_size": 8, "ranking": False, "encoder": ""}


class Api:
    def __init__(self, url, token):
        self.url, self.token = f"{url}/api/v1/", token

    def ask(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        return requests.request(method, self.url + path, headers=headers, timeout=90, **options)

    def get(self, path):
        return self._body(self.ask("GET", path))

    def post(self, path, **body):
        return self._body(self.ask("POST", path, json=body))

    def all(self, path):
        rows, page = [], 0
        while True:
            answer = self.get(f"{path}{'&' if '?' in path else '?'}page_size=1000&page={(page := page + 1)}")
            rows += answer["results"]
            if not answer["next"]:
                return rows

    def upload(self, name, path=SAMPLE):
        files = {"files": (path.name, path.read_bytes())}
        return self._body(self.ask("POST", "corpora/", data={"name": name}, files=files))

    def until(self, job, condition):
        """The job, once the condition holds of it."""
        return wait_for(lambda: condition(now := self.get(f"jobs/{job['id']}/")) and now, 120)

    def ended(self, job):
        return self.until(job, lambda now: now["finished_at"])

    def succeeded(self, job):
        job = self.ended(job)
        assert job["state"] == "succeeded", job["error"] + job["log"]
        return job

    def _body(self, response):
        assert response.ok, response.text
        return response.json()
