"""Labelling at 100,000 mentions, beside Label Studio, Potato and doccano. One tool runs at a time."""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

import msgspec
import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.peers.doccano import Doccano
from benchmarks.peers.items import conversations
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.potato import Potato
from modeling.dialogue import SENSES, Conversation, Label
from tests.crowd import label_during_import, session
from tests.installation import Installation

# From the key that submits until the frame that shows another item. The start is kept in sessionStorage,
# since one peer loads a new page for each item.
_STOPWATCH = """selector => {
    const now = () => performance.timeOrigin + performance.now();
    const shown = () => {
        const item = document.querySelector(selector);
        const visible = item?.checkVisibility({ visibilityProperty: true }) && item.textContent.trim();
        return visible ? item.innerHTML : null;
    };
    addEventListener("keydown", (event) => {
        sessionStorage.pressed = JSON.stringify([performance.timeOrigin + event.timeStamp, shown()]);
    }, true);
    (function watch() {
        const [start, before] = JSON.parse(sessionStorage.pressed ?? "[]");
        if (start && ![null, before].includes(shown())) {
            delete sessionStorage.pressed;
            setTimeout(() => (sessionStorage.took = now() - start)); // runs after this frame's paint
        }
        requestAnimationFrame(watch);
    })();
}"""


class Deixis:
    name, keys, item_selector = "Deixis", ("1",), "#stage .focus"

    def __init__(self, site: Installation) -> None:
        self.site, self.link = site, site.start()
        self.http = session(site.run("token", "script", "--admin").stdout.strip())

    def call(self, path: str, **body: object) -> dict:
        response = self.http.post(f"{self.site.url}/api/v1/corpora/1/{path}/", json=body)
        response.raise_for_status()
        return response.json()

    def fetch_and_save(self) -> None:
        (item,) = self.call("queue", count=1)["items"]
        self.call("labels", labels=[{"mention": item["id"], "label": "generic", "key": str(uuid4())}])

    def open_screen(self, page: Page) -> None:
        page.goto(self.link)
        page.get_by_label("Username").fill("lead")
        page.get_by_label("Password").fill("only for this benchmark")
        page.get_by_role("button", name="Create account").click()
        page.goto(f"{self.site.url}/corpora/1/label/")


def milliseconds(work: Callable[[], object], times: int) -> list[float]:
    """The first, cold call is left out."""
    taken = []
    for _ in range(times + 1):
        began = time.perf_counter()
        work()
        taken.append(1000 * (time.perf_counter() - began))
    return taken[1:]


def key_to_paint(page: Page, tool: Deixis | LabelStudio | Potato, times: int) -> list[float]:
    page.set_default_timeout(120_000)
    page.add_init_script(f"({_STOPWATCH})({tool.item_selector!r})")
    tool.open_screen(page)
    page.wait_for_selector(tool.item_selector)
    taken = []
    for _ in range(times + 1):
        page.wait_for_timeout(400)  # so that each tool has finished with the item before
        page.evaluate("delete sessionStorage.took; delete sessionStorage.pressed")
        for key in tool.keys:
            page.keyboard.press(key)
        taken.append(page.wait_for_function("() => Number(sessionStorage.took)", polling=100).json_value())
    page.goto("about:blank")
    return taken[1:]


def written(path: Path, records: Iterable[Conversation]) -> Path:
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))
    return path


def labelled(labels: int) -> Iterator[Conversation]:
    """Three sources, two to a mention, who err one time in ten."""
    rng, moment = random.Random(0), datetime(2025, 1, 1, tzinfo=UTC)
    for conversation in conversations(labels // 2):
        for turn in conversation.turns:
            for m in turn.mentions:
                truth = rng.choice(SENSES[:3])
                for source in rng.sample("abc", 2):
                    sense = truth if rng.random() < 0.9 else rng.choice(SENSES)
                    moment += timedelta(seconds=3)
                    turn.labels += (Label(m.start, m.end, source, sense, time=moment),)
        yield conversation


def run(browser: Browser, folder: Path, count: int, times: int) -> None:
    paint, http = {}, {}
    site = Installation(folder / "deixis")
    site.json("import", written(folder / "plain.jsonl", conversations(count)), "--corpus", "plain")
    try:
        deixis, page = Deixis(site), browser.new_page()
        paint["Deixis"] = key_to_paint(page, deixis, 2 * times)
        http["Deixis"] = milliseconds(deixis.fetch_and_save, 2 * times)
        crowd = label_during_import(
            site, 1, (written(folder / "labelled.jsonl", labelled(count)), "--corpus", "l")
        )
        report = milliseconds(
            lambda: page.goto(f"{site.url}/corpora/2/agreement/", wait_until="domcontentloaded"), 3
        )
        assert page.get_by_text("Confusion matrix").is_visible()
        page.close()
    finally:
        site.stop()
    for peer in (LabelStudio, Potato, Doccano):
        with peer.prepared(count) as tool, browser.new_page() as page:
            if not isinstance(tool, Doccano):
                paint[tool.name] = key_to_paint(page, tool, times)
            if not isinstance(tool, Potato):
                http[tool.name] = milliseconds(tool.fetch_and_save, times)

    tools = ("Deixis", "Label Studio", "Potato", "doccano")
    print(f"| At {count:,} mentions | {' | '.join(tools)} |\n|---|--:|--:|--:|--:|")
    for title, timings in (("Key press to next item painted", paint), ("Fetch and save over HTTP", http)):
        for name, percent in (("median", 50), ("p95", 95)):
            ms = {tool: np.percentile(taken, percent) for tool, taken in timings.items()}
            cells = [
                f"{ms[tool]:,.0f} ms ({ms[tool] / ms['Deixis']:.1f}x)" if tool in ms else ""
                for tool in tools[1:]
            ]
            print(f"| {title}, {name} | {ms['Deixis']:.1f} ms | {' | '.join(cells)} |")
    print(f"| Agreement report on {count:,} labels, median | {np.median(report):,.0f} ms | | | |")
    saves = f"{len(crowd.given):,} labels, {len(crowd.errors)} errors, {crowd.lost} lost"
    slow = 1000 * np.percentile(crowd.seconds, 95)
    print(f"| Twenty annotators during an import | {saves}; p95 of a save {slow:,.0f} ms | | | |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.labelling", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="1,000 mentions and a few labels")
    count, times = (1000, 3) if parser.parse_args().quick else (100_000, 25)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        run(playwright.chromium.launch(executable_path=shutil.which("chromium")), Path(folder), count, times)


if __name__ == "__main__":
    main()
