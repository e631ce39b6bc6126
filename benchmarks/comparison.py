"""Opening a comparison of 20 runs, in a browser and through the API, beside MLflow with the same runs.

The runs are made up, at the size of the Ubuntu test split. Deixis also resamples them and tests each
difference; MLflow lists their values. One tool runs at a time.
"""

import argparse
import json
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page

from benchmarks.peers.mlflow import MLflow
from benchmarks.served import Served, chromium
from benchmarks.timing import beside, header, repeated, row, seconds, shown

RUNS, TEST_CONVERSATIONS = 20, 722
TITLES = ("Page, first visit after a start", "Page, later visits, median", "API, median")
_MAKE_RUNS = f"""
import json
from tests.runs import chat_corpus, stored
corpus = chat_corpus()
for n in range({RUNS}):
    own = {{"name": f"run-{{n}}", "hidden_size": 16 + n}}
    run = stored(corpus, "r-conv", 4.4 - n / 100, size={TEST_CONVERSATIONS}, **own)
    metrics = {{name: figure.value for name, figure in run.evaluation.figures.items()}}
    print(json.dumps({{"name": run.name, "settings": run.settings, "metrics": metrics}}))
"""


def measure(page: Page, address: str, api: Callable[[], object], times: int) -> list[float]:
    def open_page() -> None:
        page.goto(address, wait_until="commit")
        page.wait_for_function(f"() => document.body?.innerText.includes('run-{RUNS - 1}')", timeout=120_000)

    def visit() -> float:
        page.goto("about:blank")
        taken = seconds(open_page)
        page.wait_for_timeout(2000)  # lets the charts' code arrive, as it would for a reader
        return taken

    first, *later = [visit() for _ in range(1 + times)]
    page.goto("about:blank")
    return [first, statistics.median(later), statistics.median(repeated(api, times))]


def of_deixis(browser: Browser, home: Path, times: int) -> tuple[list[float], list[dict[str, Any]]]:
    query = "?runs=" + ",".join(str(n + 1) for n in range(RUNS))
    with Served(home) as deixis, browser.new_page() as page:
        runs = [json.loads(line) for line in deixis.shell(_MAKE_RUNS).splitlines()]
        deixis.sign_in(page)
        address = f"{deixis.url}/corpora/1/compare/{query}"
        return measure(page, address, lambda: deixis.call("GET", f"compare/{query}"), times), runs


def of_mlflow(browser: Browser, home: Path, runs: list[dict[str, Any]], times: int) -> list[float]:
    with MLflow(home) as peer, browser.new_page() as page:
        address = peer.comparison([peer.add_run(**run) for run in runs])
        return measure(page, address, peer.list_runs, times)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.comparison", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one later visit instead of five")
    times = 1 if parser.parse_args().quick else 5
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        own, runs = of_deixis(browser, Path(folder, "deixis"), times)
        peer = of_mlflow(browser, Path(folder, "mlflow"), runs, times)
    print(header(f"Comparing {RUNS} runs", "Deixis", MLflow.title()))
    for title, ours, theirs in zip(TITLES, own, peer, strict=True):
        print(row(title, shown(ours), beside(theirs, ours)))


if __name__ == "__main__":
    main()
