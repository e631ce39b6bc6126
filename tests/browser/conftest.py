import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import missing
from tests.installation import Installation

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """Per module, since Django refuses database calls while Playwright's event loop runs."""
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        missing("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """A running server with its worker and no account yet; `site.setup_link` makes the first."""
    installation = Installation(tmp_path_factory.mktemp("site") / "home")
    try:
        installation.setup_link = installation.start()
        yield installation
    finally:
        installation.stop()


@pytest.fixture
def new_page(browser):
    """new_page(): a tab with cookies of its own. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def open_page():
        contexts.append(browser.new_context(viewport={"width": 1366, "height": 850}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
