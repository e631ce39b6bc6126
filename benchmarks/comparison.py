"""Opening a comparison of 20 runs, in a browser and through the API, beside MLflow with the same runs.

The runs are made up, at the size of the Ubuntu test split. Deixis also resamples them and tests each
difference; MLflow lists their values. It is timed if DEIXIS_PEERS is set; see benchmarks.peers.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import django
import requests
from playwright.sync_api import Browser, sync_playwright

from benchmarks.peers.mlflow import MLflow
from tests.installation import Installation

RUNS, TEST_CONVERSATIONS = 20, 722


class Site(NamedTuple):
    page: str
    api: Callable[[], object]
    cookies: list[Any]


@contextmanager
def deixis(folder: Path) -> Iterator[tuple[Site, list[Any]]]:
    site = Installation(folder / "deixis")
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(DEIXIS_HOME=str(site.home), DJANGO_SETTINGS_MODULE="dashboard.settings")
    try:
        site.start()
        django.setup()
        from django.contrib.auth.models import User
        from django.test import Client

        from tests.runs import chat_corpus, stored

        corpus, client = chat_corpus(), Client()
        runs = [
            stored(
                corpus, "r-conv", 4.4 - n / 100, size=TEST_CONVERSATIONS, name=f"run-{n}", hidden_size=16 + n
            )
            for n in range(RUNS)
        ]
        client.force_login(
            User.objects.create_superuser("admin"), "django.contrib.auth.backends.ModelBackend"
        )
        query = "?runs=" + ",".join(str(run.pk) for run in runs)
        cookies = {name: each.value for name, each in client.cookies.items()}
        http = requests.Session()
        http.trust_env = False

        def api() -> None:
            http.get(f"{site.url}/api/v1/compare/{query}", cookies=cookies).raise_for_status()

        jar = [{"name": name, "value": value, "url": site.url} for name, value in cookies.items()]
        yield Site(f"{site.url}/corpora/{corpus.pk}/compare/{query}", api, jar), runs
    finally:
        site.stop()


@contextmanager
def mlflow(folder: Path, runs: list[Any]) -> Iterator[Site]:
    with MLflow(folder / "mlflow") as peer:
        ids = [
            peer.add_run(
                run.name, run.settings, {name: each.value for name, each in run.evaluation.figures.items()}
            )
            for run in runs
        ]
        yield Site(
            peer.comparison(ids), lambda: peer.post("runs/search", experiment_ids=[peer.experiment]), []
        )


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def measure(browser: Browser, site: Site, repeats: int) -> list[float]:
    context = browser.new_context(viewport={"width": 1366, "height": 850})
    context.add_cookies(site.cookies)
    page = context.new_page()

    def open_page() -> None:
        page.goto(site.page, wait_until="commit")
        last = f"document.body?.innerText.includes('run-{RUNS - 1}')"
        page.wait_for_function(f"() => {last}", timeout=120_000)

    def visit() -> float:
        page.goto("about:blank")
        taken = milliseconds(open_page)
        page.wait_for_timeout(1000)  # lets the charts' code arrive, as it would for a reader
        return taken

    first, *later = [visit() for _ in range(1 + repeats)]
    context.close()
    calls = [milliseconds(site.api) for _ in range(repeats)]
    return [first, statistics.median(later), statistics.median(calls)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ours, runs = stack.enter_context(deixis(folder))
        sites = [
            ours,
            *([stack.enter_context(mlflow(folder, runs))] if os.environ.get("DEIXIS_PEERS") else []),
        ]
        browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=shutil.which("chromium")
        )
        columns = [measure(browser, site, 1 if options.quick else 5) for site in sites]
    print(f"| Comparing {RUNS} runs | Deixis | MLflow | MLflow ÷ Deixis |\n|---|--:|--:|--:|")
    titles = ("Page, first visit, until the runs show", "Page, later visits", "API")
    for title, own, *peer in zip(titles, *columns, strict=True):
        beside = f"{peer[0]:,.0f} ms | {peer[0] / own:.1f}" if peer else "– | –"
        print(f"| {title} | {own:,.0f} ms | {beside} |")


if __name__ == "__main__":
    main()
