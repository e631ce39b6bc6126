"""Opening a comparison of 20 runs, in a browser and through the API, beside MLflow with the same runs.

The runs are made up, at the size of the Ubuntu test split. Deixis also resamples them and tests each
difference; MLflow lists their values.
"""

import argparse
import json
import os
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote
from urllib.request import Request, urlopen

import django
from playwright.sync_api import Browser, sync_playwright

from tests.installation import Installation, free_port, wait_for

RUNS, TEST_CONVERSATIONS = 20, 722


class Site(NamedTuple):
    page: str
    api: Request
    cookies: list[Any]


def call(request: Request) -> Any:
    with urlopen(request) as response:
        return json.load(response)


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
        cookies = [
            {"name": name, "value": each.value, "url": site.url} for name, each in client.cookies.items()
        ]
        header = {"Cookie": "; ".join(f"{each['name']}={each['value']}" for each in cookies)}
        api = Request(f"{site.url}/api/v1/compare/{query}", headers=header)
        yield Site(f"{site.url}/corpora/{corpus.pk}/compare/{query}", api, cookies), runs
    finally:
        site.stop()


@contextmanager
def mlflow(program: str, folder: Path, runs: list[Any]) -> Iterator[Site]:
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    store = ["--backend-store-uri", f"sqlite:///{folder}/mlflow.db"]
    command = [program, "server", "--host", "127.0.0.1", "--port", str(port), "--workers", "1", *store]
    quiet = {
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "DO_NOT_TRACK": "true",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    silence: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen(command, cwd=folder, env=os.environ | quiet, start_new_session=True, **silence)

    def post(path: str, **body: Any) -> Request:
        return Request(
            f"{url}/api/2.0/mlflow/{path}", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )

    def listening() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_for(listening, 180)
        experiment, ids = call(post("experiments/create", name="runs"))["experiment_id"], []
        for run in runs:
            ids.append(
                call(post("runs/create", experiment_id=experiment, run_name=run.name))["run"]["info"][
                    "run_id"
                ]
            )
            figures = run.evaluation.figures.items()
            metrics = [
                {"key": name.replace("@", "_"), "value": each.value, "timestamp": 0} for name, each in figures
            ]
            params = [{"key": name, "value": str(value)} for name, value in run.settings.items()]
            call(post("runs/log-batch", run_id=ids[-1], metrics=metrics, params=params))
        query = f"runs={quote(json.dumps(ids))}&experiments={quote(json.dumps([experiment]))}"
        page = f"{url}/#/compare-runs?{query}"
        yield Site(page, post("runs/search", experiment_ids=[experiment]), [])
    finally:
        os.killpg(server.pid, 15)
        server.wait()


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
    calls = [milliseconds(lambda: call(site.api)) for _ in range(repeats)]
    return [first, statistics.median(later), statistics.median(calls)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mlflow", help="the mlflow program, in a virtual environment of its own")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ours, runs = stack.enter_context(deixis(folder))
        sites = [
            ours,
            *([stack.enter_context(mlflow(options.mlflow, folder, runs))] if options.mlflow else []),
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
