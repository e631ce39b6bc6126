"""With scripts running and charts drawn, markup is still text, and no page asks another host for anything."""

import re
from urllib.parse import urlsplit

from tests import stored
from tests.installation import Installation

DRAWN = "() => [...document.querySelectorAll('[data-chart]')].every((chart) => chart.querySelector('svg'))"
ANSWERED = "() => !document.querySelector('.htmx-request')"
# Pages that scripts fill, and that no link leads to by an address of its own kind.
STARTS = ["/", "/api/docs/", "/corpora/1/runs/1/", "/corpora/1/runs/6/", "/corpora/1/compare/?runs=4,5,6,7"]


def kind_of(address):
    """Addresses that differ only in ids and filters show the same page."""
    parts = urlsplit(address)
    return re.sub(r"\d+", "0", parts.path), *re.findall(r"view=\w+", parts.query)


def test_every_page_that_a_link_leads_to(page, tmp_path):
    site = Installation(stored.unpack(stored.ALL[-1], tmp_path / "home"))
    link = urlsplit(site.json("user", "administrator")["link"]).path
    asked, obeyed, charts, written = set(), [], 0, False
    page.on("request", lambda request: asked.add(request.url))
    try:
        site.start("--no-worker")
        page.goto(site.url + link)
        page.get_by_label("New password").fill("kettle handle steam")
        page.get_by_label("New password").press("Enter")
        page.wait_for_url(f"{site.url}/")
        waiting = [site.url + path for path in STARTS]
        seen = set(map(kind_of, waiting))
        while waiting:
            address = waiting.pop()
            assert page.goto(address).ok, address
            page.wait_for_function(DRAWN)
            page.wait_for_function(ANSWERED)
            if re.search("/(label|adjudicate)/$", urlsplit(address).path):
                page.locator("main mark").first.wait_for()
            obeyed += [address] * page.locator("[*|href='markup' i], [*|href$='/markup' i]").count()
            charts += page.locator("[data-chart]").count()
            written |= page.locator("[data-chart] svg", has_text=stored.MARKUP).count() > 0
            for found in page.locator("a[href]:not([download])").evaluate_all("all => all.map(a => a.href)"):
                ours = isinstance(found, str) and found.startswith(f"{site.url}/")
                if ours and not re.search("export|/api/v1/|/2/", found) and kind_of(found) not in seen:
                    seen.add(kind_of(found))
                    waiting.append(found)
    finally:
        site.stop()
    assert obeyed == []
    assert (len(seen) > 40, charts > 10, written) == (True, True, True)
    assert [url for url in asked if not url.startswith((f"{site.url}/", "data:", "blob:"))] == []
