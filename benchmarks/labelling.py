"""Labelling at 100,000 mentions, beside Label Studio, Potato and doccano. One tool runs at a time."""

import argparse
import random
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.peers.doccano import Doccano
from benchmarks.peers.items import conversations, write
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.potato import Potato
from benchmarks.served import Served, chromium
from benchmarks.timing import beside, header, repeated, row, seconds, shown
from modeling.dialogue import SENSES, Conversation, Label
from tests.crowd import label_during_import

PEERS = (LabelStudio, Potato, Doccano)
PAINT, HTTP = "Key press to next item painted", "Fetch and save over HTTP"
Timings = dict[str, list[float]]  # seconds, by what was timed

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


class Deixis(Served):
    keys, item_selector = ("1",), "#stage .focus"

    def fetch_and_save(self) -> None:
        (item,) = self.call("POST", "corpora/1/queue/", json={"count": 1})["items"]
        label = {"mention": item["id"], "label": SENSES[0], "key": str(uuid4())}
        assert self.call("POST", "corpora/1/labels/", json={"labels": [label]})["stored"] == 1

    def open_screen(self, page: Page) -> None:
        self.sign_in(page)
        page.goto(f"{self.url}/corpora/1/label/")


def key_to_paint(browser: Browser, tool: Deixis | LabelStudio | Potato, times: int) -> list[float]:
    taken = []
    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        page.add_init_script(f"({_STOPWATCH})({tool.item_selector!r})")
        tool.open_screen(page)
        page.wait_for_selector(tool.item_selector)
        for _ in range(times + 1):
            page.wait_for_timeout(400)  # so that each tool has finished with the item before
            page.evaluate("delete sessionStorage.took; delete sessionStorage.pressed")
            for key in tool.keys:
                page.keyboard.press(key)
            took = page.wait_for_function("() => Number(sessionStorage.took)", polling=100)
            taken.append(took.json_value() / 1000)
    return taken[1:]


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


def agreement_report(browser: Browser, deixis: Deixis) -> list[float]:
    with browser.new_page() as page:
        deixis.sign_in(page)
        address = f"{deixis.url}/corpora/2/agreement/"
        taken = [seconds(lambda: page.goto(address, wait_until="domcontentloaded")) for _ in range(4)]
        assert "Krippendorff" in page.inner_text("main")
    return taken


def of_deixis(browser: Browser, folder: Path, count: int, times: int) -> tuple[Timings, dict[str, str]]:
    """With the figures that have no counterpart in the peers."""
    plain, more = write(folder / "a.jsonl", conversations(count)), write(folder / "b.jsonl", labelled(count))
    with Deixis(folder / "deixis") as deixis:
        deixis.upload(plain, "plain")
        timings = {PAINT: key_to_paint(browser, deixis, times), HTTP: repeated(deixis.fetch_and_save, times)}
        # A count of stored labels shows that the quick screen did not skip its saves.
        assert deixis.call("GET", "corpora/1/queue/")["labelled"] >= 2 * times
        crowd = label_during_import(deixis.site, 1, (more, "--corpus", "labelled"))
        first, *later = agreement_report(browser, deixis)
    during = f"Twenty annotators during an import of {count:,} labels"
    return timings, {
        during: f"{len(crowd.given):,} labels, {len(crowd.errors)} errors, {crowd.lost} lost",
        "A save of theirs, median": shown(np.median(crowd.seconds)),
        "A save of theirs, p95": shown(np.percentile(crowd.seconds, 95)),
        f"Agreement report on {count:,} labels, first visit": shown(first),
        "The same, later visits, median": shown(np.median(later)),
    }


def of_peer(browser: Browser, peer: type[LabelStudio | Potato | Doccano], count: int, times: int) -> Timings:
    timings = {}
    with peer.prepared(count) as tool:
        if not isinstance(tool, Doccano):
            timings[PAINT] = key_to_paint(browser, tool, times)
        if not isinstance(tool, Potato):
            timings[HTTP] = repeated(tool.fetch_and_save, times)
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.labelling", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="1,000 mentions and a few labels")
    count, times = (1000, 3) if parser.parse_args().quick else (100_000, 40)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        own, alone = of_deixis(browser, Path(folder), count, times)
        peers = [of_peer(browser, peer, count, times) for peer in PEERS]
    print(header(f"At {count:,} mentions", "Deixis", *(peer.title() for peer in PEERS)))
    for what in (PAINT, HTTP):
        for name, percent in (("median", 50), ("p95", 95)):
            ours = np.percentile(own[what], percent)
            cells = [beside(np.percentile(p[what], percent), ours) if what in p else "" for p in peers]
            print(row(f"{what}, {name}", shown(ours), *cells))
    for what, figure in alone.items():
        print(row(what, figure, *[""] * len(PEERS)))


if __name__ == "__main__":
    main()
