"""The labelling screen, in Chromium against a real server."""

import json
import re
import time
from itertools import count

import pytest
from playwright.sync_api import expect

from modeling.dialogue import SENSES

PASSWORD = "a long enough phrase"


def sign_in(page, button="Sign in"):
    page.get_by_label("Username").fill("lead")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name=button).click()


CORPORA = {
    "typing": [
        [f"line {c}.{t} {'says a lot and ' * (t * c % 17)}can you see it" for t in range(20)]
        for c in range(12)
    ],
    "counting": [[f"turn {t}: you again" for t in range(5)]],
    "outage": [[f"turn {t}: you again" for t in range(60)]],
    "keys": [["do you want your tea", "it is, you know, cold", "do you know why", "thank you", "you too"]],
    "context": [[*(f"before {t}" for t in range(50)), "so you say", *(f"after {t}" for t in range(50))]],
    "disputes": [["can you lift it", "if you push, it opens", "thank you"]],
    "emoji": [["👩‍👩‍👧 <b>é</b>\r\n🙂 You’re sure 𝒳 your 🙂 turn?"]],
}


@pytest.fixture(scope="module")
def cookies(site, browser):
    site.corpora = {}
    for number, (name, conversations) in enumerate(CORPORA.items(), 1):
        path = site.home / f"{name}.jsonl"
        lines = (
            {"turns": [{"speaker": "AB"[t % 2], "text": text} for t, text in enumerate(c)]}
            for c in conversations
        )
        path.write_text("\n".join(map(json.dumps, lines)))
        site.json("import", path, "--corpus", name)
        site.corpora[name] = number
    page = browser.new_page()
    page.goto(site.setup_link)
    sign_in(page, "Create account")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    yield page.context.cookies()
    page.close()


@pytest.fixture
def screen(site, page, cookies):
    def open_screen(name):
        page.context.add_cookies(cookies)
        page.goto(f"{site.url}/corpora/{site.corpora[name]}/label/")
        ready(page)
        return page

    return open_screen


def ready(page):
    expect(page.locator("#screen")).to_have_attribute("data-state", "ready")


def saved(page, state="saved"):
    expect(page.locator("#saved")).to_have_attribute("data-state", state)


def stored(site, name):
    """Every revision, as (turn's text, the mention's text, label), by the route that no browser takes."""
    turns = [
        turn for line in site.run("export", name).stdout.splitlines() for turn in json.loads(line)["turns"]
    ]
    return [
        (t["text"], t["text"][x["start"] : x["end"]], x["label"]) for t in turns for x in t.get("labels", [])
    ]


def label(page, number):
    """Press a label's key, and return what must be stored for it."""
    text = page.locator(".focus .said").text_content()
    page.keyboard.press(str(number % 6 + 1))
    return text, "you", SENSES[number % 6]


def test_200_labels_at_ten_a_second_land_on_the_right_mentions(site, screen):
    page = screen("typing")
    page.evaluate("""() => {
        window.seen = [];
        addEventListener("keydown", () => {
            const { y } = document.getElementById("mention").getBoundingClientRect();
            seen.push([document.getElementById("screen").dataset.state, y]);
        }, true);
    }""")
    start = time.monotonic()
    for number in range(200):
        time.sleep(max(0, start + number / 10 - time.monotonic()))
        page.keyboard.press(str(number * number % 7 % 6 + 1))
    saved(page)
    texts = [text for conversation in CORPORA["typing"] for text in conversation]
    assert stored(site, "typing") == [(texts[n], "you", SENSES[n * n % 7 % 6]) for n in range(200)]
    states, heights = zip(*page.evaluate("seen"), strict=True)
    assert set(states) == {"ready"}
    assert max(heights) - min(heights) <= 1
    expect(page.locator("#count")).to_have_text("200 labelled · 40 left")


def test_a_label_given_while_the_server_counts_is_counted(page, screen):
    held = []

    def hold_the_first_count(route):
        if route.request.method == "GET" and not held:
            held.append((route, route.fetch()))
        else:
            route.continue_()

    page.route("**/queue/**", hold_the_first_count)
    screen("counting")
    while not held:
        page.wait_for_timeout(20)
    page.keyboard.press("1")
    saved(page)
    route, response = held[0]
    route.fulfill(response=response)
    expect(page.locator("#count")).to_have_text("1 labelled · 4 left")


def test_labels_outlive_a_lost_answer_an_outage_an_expired_login_and_a_reload(site, screen):
    page = screen("outage")
    numbers = count()

    def give(how_many):
        return [label(page, next(numbers)) for _ in range(how_many)]

    page.route("**/labels/", lambda route: (route.fetch(), route.abort()))  # stored, but never confirmed
    given = give(3)
    saved(page, "offline")
    page.reload()
    ready(page)
    given += give(2)
    saved(page, "offline")
    page.unroute_all(behavior="wait")
    saved(page)

    site.stop()
    try:
        given += give(5)
        expect(page.locator("#saved")).to_have_text("No connection. 5 kept in this browser")
    finally:
        site.start()
    saved(page)

    page.context.clear_cookies()
    given += give(4)
    saved(page, "signed-out")
    page.get_by_role("link", name="Sign in").click()
    sign_in(page)
    ready(page)
    given += give(1)
    saved(page)
    assert [text for text, *_ in given] == CORPORA["outage"][0][:15]
    assert stored(site, "outage") == given


def test_every_key(site, screen):
    page = screen("keys")
    focus = page.locator(".focus .said")
    page.keyboard.press("Shift+Digit2")
    expect(focus).to_have_text("do you know why")  # past "your", and past the filler
    page.keyboard.press("z")
    expect(focus).to_have_text("do you want your tea")
    page.keyboard.press("p")
    expect(page.locator("#mention")).to_have_text("your")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("button", name="plural")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("un1 or 2?\n1")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("?")
    page.keyboard.press("1")  # not a label, while the guidelines are open
    expect(page.get_by_role("heading", name="Reported")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.type("22")
    page.get_by_role("button", name="Go through the 1 that you skipped").click()
    expect(focus).to_have_text("do you know why")
    page.keyboard.press("w")
    expect(page.locator("#count")).to_have_text("3 of 5")
    page.get_by_role("link", name="Your labels").click()
    page.get_by_role("link", name="Unsure").click()
    expect(page.get_by_role("row").last).to_contain_text(re.compile(r"generic\s+unsure\s+1 or 2\?"))
    page.get_by_role("link", name="Revise").click()
    ready(page)
    page.keyboard.press("5")
    saved(page)
    by_mention = {}
    for text, word, sense in stored(site, "keys"):
        by_mention.setdefault((text, word), []).append(sense)
    assert by_mention == {
        ("do you want your tea", "you"): ["singular", None, "plural"],
        ("do you want your tea", "your"): ["singular", None, "generic", "ambiguous"],
        ("thank you", "you"): ["singular"],
        ("you too", "you"): ["singular"],
    }


def test_context_grows_by_key(screen):
    page = screen("context")
    turns = page.locator("#stage .said")
    expect(turns.first).to_have_text("before 41")
    page.keyboard.press("ArrowUp")
    expect(turns.first).to_have_text("before 18")
    page.keyboard.press("ArrowDown")
    expect(turns).to_have_text(CORPORA["context"][0])


def test_a_decision_by_key_becomes_gold_and_leaves_agreement_alone(site, screen):
    page = screen("disputes")
    mentions = []
    for keys in ("2", "nanyone who pushes\n1", "2"):
        mentions.append(page.locator("#screen").get_attribute("data-mention"))
        page.keyboard.type(keys)
    saved(page)
    site.json("user", "second", "--admin")
    site.json("label", "disputes", *(f"{mention}=singular" for mention in mentions), "--user", "second")

    page.get_by_role("link", name="Adjudicate").click()
    expect(page.locator(".focus .said")).to_have_text("if you push, it opens")
    opinions = [re.compile("lead.*generic.*anyone who pushes"), re.compile("second.*singular")]
    expect(page.locator("#opinions li")).to_have_text(opinions)
    page.keyboard.press("1")
    expect(page.get_by_role("heading", name="That was the last one")).to_be_visible()
    saved(page)
    corpus = f"{site.url}/api/v1/corpora/{site.corpora['disputes']}"
    (decided,) = page.request.get(f"{corpus}/adjudication/?kind=decided").json()["results"]
    assert (decided["id"], decided["gold"]) == (int(mentions[1]), "generic")
    agreement = page.request.get(f"{corpus}/agreement/").json()
    assert agreement["observed_agreement"]["value"] == pytest.approx(2 / 3)


def test_highlights_are_right_after_emoji(screen):
    page = screen("emoji")
    assert page.locator(".focus .said").text_content() == CORPORA["emoji"][0][0]
    for word in ("You’re", "your"):
        assert page.locator("#mention").text_content() == word
        page.keyboard.press("2")
