"""axe-core on every page, in light and dark, on an empty installation and on the sample in full use."""

from collections import deque
from importlib.resources import files
from urllib.parse import urlsplit

import pytest
from django.urls import resolve
from playwright.sync_api import expect

from tests import stored
from tests.installation import Installation
from tests.walks.routes import PAGES

AXE = files("axe_playwright_python").joinpath("axe.min.js")
PATIENCE = 120_000  # milliseconds; the first page that needs a network loads PyTorch
PASSWORD = "a long enough phrase"
NOT_WHOLE_PAGES = {"export", "health", "job-live", "job-status", "studio-row"}
WHOLE_PAGES = {name for name, methods in PAGES.items() if "GET" in methods} - NOT_WHOLE_PAGES
UNFINISHED = "[data-chart]:not(.js-plotly-plot), #screen[data-state=loading], .htmx-request"
# A long list repeats its markup, and axe's time grows with it.
SHORTEN = """() => document.querySelectorAll(
    "tbody > :nth-child(n+9), .transcript > :nth-child(n+9), .excerpts > :nth-child(n+3)"
).forEach((row) => row.remove())"""
FAULTS = """async ([exclude, options]) => (await axe.run({ exclude }, options)).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 160)}`)"""


class Audit:
    """Swagger UI, in #reference, is another project's markup and is left out."""

    def __init__(self, page, site):
        self.page, self.site, self.routes, self.faults = page, site, set(), []
        page.set_default_timeout(PATIENCE)
        page.add_init_script(path=str(AXE))
        page.on("console", self._heard)
        self.expected_status = None

    def _heard(self, line):
        if line.type in ("error", "warning") and f"status of {self.expected_status}" not in line.text:
            self.faults.append(f"{self.page.url}: console: {line.text}")

    def check(self):
        page = self.page
        expect(page.locator(UNFINISHED), page.url).to_have_count(0, timeout=PATIENCE)
        page.evaluate(SHORTEN)
        exclude = ["#reference", *([".sidebar"] if "corpus" in self.routes else [])]  # it is the same on all
        for scheme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate(
                FAULTS, [exclude, {"resultTypes": ["violations"], "preload": False, **options}]
            )
            self.faults += [f"{page.url} ({scheme}): {fault}" for fault in found]
        page.emulate_media(color_scheme="light")
        if not self.expected_status:
            self.routes.add(route_of(page.url))

    def visit(self, address):
        assert self.page.goto(address).status == (self.expected_status or 200), address
        self.check()

    def crawl(self, *addresses):
        """These pages, then one page of each other kind that links lead to."""
        waiting = deque(addresses)
        wanted = WHOLE_PAGES - self.routes - set(map(route_of, addresses))
        while waiting:
            self.visit(waiting.popleft())
            for link in self.page.evaluate("[...document.links].map((link) => link.href.split('#')[0])"):
                if link.startswith(self.site.url) and "/api/v1/" not in link and route_of(link) in wanted:
                    wanted.remove(route_of(link))
                    waiting.append(link)


def route_of(address):
    return resolve(urlsplit(address).path).url_name


@pytest.fixture
def serve():
    sites = []

    def start(home):
        sites.append(Installation(home))
        return sites[-1], sites[-1].start("--no-worker")

    yield start
    for site in sites:
        site.stop()


def test_a_newcomers_pages(page, serve, tmp_path):
    site, setup_link = serve(tmp_path / "home")
    audit = Audit(page, site)
    audit.visit(f"{site.url}/login/")
    audit.visit(setup_link)
    page.get_by_label("Username").fill("lead")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("heading", name="Welcome")).to_be_visible()
    audit.check()
    page.get_by_role("button", name="Load the sample").click()
    expect(page.get_by_role("heading", name="Sample")).to_be_visible()
    for empty in ("runs", "classifiers", "label/mine", "label"):
        audit.visit(f"{site.url}/corpora/1/{empty}/")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    audit.check()
    audit.expected_status = 404
    audit.visit(f"{site.url}/corpora/2/")
    assert audit.faults == []


def test_every_other_page(page, serve, tmp_path):
    site, _ = serve(stored.unpack(stored.ALL[-1], tmp_path / "home"))
    audit, corpus, api = Audit(page, site), f"{site.url}/corpora/1", f"{site.url}/api/v1"
    audit.visit(site.url + urlsplit(site.json("user", "administrator")["link"]).path)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Set password").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()

    page.goto(f"{site.url}/import/")
    table = {"name": "talk.csv", "mimeType": "text/csv", "buffer": b"speaker,text\nA,can you?\nB,yes\n"}
    page.set_input_files("[name=files]", table)
    expect(page.get_by_label("Corpus name")).to_be_visible()
    audit.check()
    page.goto(f"{corpus}/team/members/")
    page.get_by_role("button", name="Make a link").click()
    invitation = page.locator("[data-secret]").inner_text()
    audit.check()

    headers = {"X-CSRFToken": page.locator("body").get_attribute("data-csrf")}
    label = {"mention": 1, "label": "generic", "note": "or singular", "unsure": True}
    assert page.request.post(f"{api}/corpora/1/labels/", data={"labels": [label]}, headers=headers).ok
    runs = {run["model"]: run["id"] for run in page.request.get(f"{api}/runs/").json()["results"]}
    audit.crawl(
        corpus + "/",
        invitation,
        f"{corpus}/runs/{runs['svm']}/",
        f"{corpus}/runs/{runs['r-lda-conv']}/",
        f"{corpus}/compare/?runs={runs['baseline']},{runs['r-lda-conv']}",
        f"{corpus}/classifiers/recheck/?min_confidence=0",
    )
    rater = {"raters": ["administrator"]}
    (study,) = (each["id"] for each in page.request.get(f"{api}/corpora/1/studies/").json()["results"])
    assert page.request.post(f"{api}/corpora/1/studies/{study}/raters/", data=rater, headers=headers).ok
    audit.visit(f"{corpus}/reviews/{study}/judge/")

    assert audit.faults == [], "\n".join(audit.faults)
    assert WHOLE_PAGES - audit.routes == {"setup"}  # which the newcomer saw
