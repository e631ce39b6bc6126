"""The stored installation has markup wherever a person can type. tests/browser looks at the charts."""

import re

import pytest

from tests.stored import MARKUP
from tests.walks.routes import PAGES, Ask

pytestmark = pytest.mark.once

RAW, ESCAPED = re.compile(rb".{0,80}<a href=markup", re.I), b"&lt;a href=markup&gt;"


def test_it_stays_text_on_every_page_and_in_every_answer_to_a_form(site):
    raw, shown = [], set()
    for route, methods in PAGES.items():
        for method, ask in methods.items():
            person = max(ask.who - {"viewer"}, default="stranger")
            typed = {key: MARKUP for key, value in ask.body.items() if isinstance(value, str)}
            searched = dict.fromkeys(("text", "key", "speaker", "find", "scope", "name", "next"), MARKUP)
            tries = [ask, Ask(ask.who, ask.body | typed, ask.query | searched, ask.files)]
            for response in (site.ask(person, method, route, each) for each in tries):
                if response.get("Content-Type", "").startswith("text/html"):
                    shown |= {route} if ESCAPED in response.body else set()
                    raw += [(route, found) for found in RAW.findall(response.body)]
                    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert raw == []
    assert {"conversation", "agreement", "import-preview", "compare", "studio", "review"} <= shown
