"""With scripts running and charts drawn, markup is still text, and no page asks another host for anything."""

import html
import re
from urllib.parse import urljoin, urlsplit

from tests import stored
from tests.installation import Installation

DRAWN = "() => [...document.querySelectorAll('[data-chart]')].every((chart) => chart.querySelector('svg'))"
ANSWERED = "() => !document.querySelector('.htmx-request')"
OBEYED = "document.querySelectorAll('[*|href$=markup i]').length"
# A run of each family, and a comparison with a topic model: links alone lead to only one of each page.
STARTS = ["/", "/api/docs/", "/corpora/1/runs/1/", "/corpora/1/runs/6/", "/corpora/1/compare/?runs=4,7"]


def kind_of(address):
    """Addresses that differ only in ids and filters show the same page."""
    parts = urlsplit(address)
    return re.sub(r"\d+", "0", parts.path), *re.findall(r"view=\w+", parts.query)


def scripted(page, url):
    """Of the pages that links lead to, those that scripts fill. tests/walks reads the HTML of all."""
    waiting = [url + path for path in reversed(STARTS)]
    seen, everywhere = set(map(kind_of, waiting)), None
    while waiting:
        address = waiting.pop()
        response = page.request.get(address)
        assert response.ok, address
        text = response.text()
        scripts = set(re.findall(r'<script[^>]* src="([^"]+)"', text))
        everywhere = everywhere or scripts
        if scripts - everywhere or re.search('data-chart|hx-trigger="load', text):
            yield address
        for link in re.findall(r'<a [^>]*href="([/?][^"]*)"', text):
            found = urljoin(address, html.unescape(link))
            if not re.search("export|/api/v1/|/corpora/2/", found) and kind_of(found) not in seen:
                seen.add(kind_of(found))
                waiting.append(found)


def test_every_page_that_scripts_fill(page, tmp_path):
    site = Installation(stored.unpack(stored.ALL[-1], tmp_path / "home"))
    link = urlsplit(site.json("user", "administrator")["link"]).path
    asked, obeyed, charts, written = set(), [], 0, 0
    page.on("request", lambda request: asked.add(request.url))
    try:
        site.start("--no-worker")
        page.goto(site.url + link)
        page.get_by_label("New password").fill("kettle handle steam")
        page.get_by_label("New password").press("Enter")
        page.wait_for_url(f"{site.url}/")
        for address in scripted(page, site.url):
            page.goto(address)
            page.wait_for_function(DRAWN)
            page.wait_for_function(ANSWERED)
            if urlsplit(address).path.endswith(("/label/", "/adjudicate/")):
                page.locator("main mark").first.wait_for()
            obeyed += [address] * page.evaluate(OBEYED)
            charts += page.locator("[data-chart]").count()
            written += page.locator("[data-chart] svg", has_text="<a href=markup>").count()
        assert page.evaluate(f"document.body.innerHTML = {stored.MARKUP!r}, {OBEYED}") == 1  # the check works
    finally:
        site.stop()
    assert obeyed == []
    assert charts > 10
    assert written
    assert [url for url in asked if not url.startswith((f"{site.url}/", "data:", "blob:"))] == []
