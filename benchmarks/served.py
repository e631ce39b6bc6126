"""`deixis serve` with its default settings, driven over HTTP by an administrator."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from playwright.sync_api import Browser, Page, sync_playwright

from tests.crowd import session
from tests.installation import Installation, wait_for

_SIGN_IN = """
from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
client = Client()
client.force_login(User.objects.get(username="benchmark"), settings.AUTHENTICATION_BACKENDS[-1])
print(settings.SESSION_COOKIE_NAME, client.session.session_key)
"""


class Served:
    """`with Served(home) as deixis:` runs it on the data in `home`, which may be new."""

    name = "Deixis"

    def __init__(self, home: Path) -> None:
        self.site = Installation(home)
        self.url = self.site.url
        self.http = session(self.site.json("token", "benchmark", "--admin")["token"])

    def __enter__(self) -> Self:
        try:
            self.site.start()
        except BaseException:
            self.site.stop()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.site.stop()

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = self.http.request(method, f"{self.url}/api/v1/{path}", **options)
        assert response.ok, f"{path}: {response.status_code} {response.text[:500]}"
        return response.json() if response.headers["Content-Type"] == "application/json" else response.content

    def job(self, number: int) -> dict[str, Any]:
        job = self.call("GET", f"jobs/{number}/")
        assert job["state"] not in ("failed", "cancelled"), job["error"]
        return job

    def upload(self, file: Path, corpus: str) -> None:
        """Returns when the worker has imported it."""
        with file.open("rb") as opened:
            number = self.call("POST", "corpora/", data={"name": corpus}, files={"files": opened})["id"]
        wait_for(lambda: self.job(number)["finished_at"], 3600)

    def shell(self, code: str) -> str:
        done = self.site.run("shell", "--no-imports", "-c", code)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def sign_in(self, page: Page) -> None:
        name, value = self.shell(_SIGN_IN).split()
        page.context.add_cookies([{"name": name, "value": value, "url": self.url}])


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
