"""Training, comparing, generating and blind review, in Chromium against one real server and worker."""

import csv
import io
import re
from urllib.parse import urlsplit

import msgspec
import pytest
from playwright.sync_api import expect

from tests.runs import chats

NAME = "<b>wide</b> & deep"
PASSWORD = "a long enough phrase"


def go(page, link):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=link, exact=True).click()


def sign_up(page, link, username):
    page.goto(link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Password").press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


@pytest.fixture(scope="module")
def cookies(site, browser):
    """Of the owner of three tiny runs. The third is there to be renamed and deleted."""
    path = site.home / "chats.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(chats(60)))
    site.json("import", path, "--corpus", "chats")
    sizes = ["--set=epochs=2", "--set=embedding_size=8", "--set=hidden_size=8", "--set=encoder="]
    site.json("experiment", "chats", "--model", "baseline,r-conv,copy-conv", *sizes)
    with browser.new_context() as context:
        sign_up(context.new_page(), site.setup_link, "researcher")
        return context.cookies()


@pytest.fixture
def page(new_page, cookies):
    page = new_page()
    page.context.add_cookies(cookies)
    page.set_default_navigation_timeout(120_000)  # a page with a chart waits for Plotly
    return page


def test_set_training_up_and_compare_two_runs(site, page):
    # The form follows the ticked models and the recipe, and keeps what was typed.
    page.goto(f"{site.url}/corpora/1/train/?models=baseline")
    page.get_by_label("Epochs", exact=True).fill("0")
    page.get_by_role("checkbox", name="LDA-Conv", exact=True).check()
    expect(page.get_by_label("Topics (M)", exact=True)).to_be_visible()
    page.get_by_label("Recipe", exact=True).select_option("paper")
    expect(page.locator("[name=set-learning_rate]")).to_have_attribute("placeholder", "0.1")
    page.get_by_role("button", name="Start training").click()
    expect(page.locator(".errorlist")).to_contain_text("epochs must be a whole number from 1")

    page.goto(f"{site.url}/corpora/1/runs/3/")
    page.get_by_label("Name").fill(NAME)
    page.get_by_role("button", name="Rename").click()
    go(page, "Runs")
    page.get_by_role("button", name=f"Star {NAME}").click()
    expect(page.get_by_role("button", name=f"Star {NAME}")).to_have_attribute("aria-pressed", "true")
    for title in ("Baseline", NAME):
        page.get_by_role("checkbox", name=f"Tick {title}").check()
    page.get_by_role("button", name="Compare the ticked runs").click()

    expect(page.locator(".scores tbody th")).to_contain_text(["Baseline", NAME, "Chance", "TF-IDF"])
    expect(page.locator(".charts [data-chart]").first.locator(".ytick")).to_have_text(["Baseline", NAME])
    expected = site.json("compare", 1, 3, "--reference", 3, "--metric", "recall@1")["panels"][0]["rows"][0]
    page.get_by_label("Against").select_option(label=NAME)
    page.wait_for_url(re.compile("reference=3"))
    page.get_by_role("link", name="Recall@1", exact=True).click()
    expect(page.locator(".findings")).to_contain_text(
        expected["metrics"]["recall@1/likelihood"]["difference"]["sentence"]
    )

    with page.expect_download() as table:
        page.get_by_role("link", name="LaTeX").first.click()
    assert r"\textless{}b\textgreater{}wide" in table.value.path().read_text()
    page.emulate_media(color_scheme="dark")
    with page.expect_download() as chart:
        page.get_by_role("button", name=f"Download Difference from {NAME} as SVG").press("Enter")
    drawing = chart.value.path().read_text()
    assert drawing.startswith("<svg")
    assert "fill: rgb(255, 255, 255)" in drawing  # on white, for a paper

    page.get_by_role("link", name="Learning curves").press("Enter")
    expect(page.locator("[data-chart]").first.locator(".legendtext")).to_have_text(["Baseline", NAME])
    expect(page.get_by_role("link", name="Learning curves")).to_be_focused()

    go(page, "Runs")
    page.get_by_role("checkbox", name=f"Tick {NAME}").check()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".runs tbody tr")).to_have_count(2)


def test_generate_accept_a_reply_and_chat_on(site, page):
    def through_the_api(**asked):
        headers = {"X-CSRFToken": page.locator("body").get_attribute("data-csrf")}
        url = f"{site.url}/api/v1/corpora/1/generate/"
        answer = page.request.post(url, data={"runs": [1, 2], **asked}, headers=headers, timeout=120_000)
        rows = answer.json()["rows"]
        return [reply["text"] for row in rows for reply in row["responses"].values()]

    page.goto(f"{site.url}/corpora/1/studio/?run=1&run=2&conversation=chat-0-5")
    replies = page.locator(".reply .said")
    page.get_by_role("link", name="Cut here, after turn 1").click()
    expect(page.locator(".truth .said")).to_have_text(chats(60)[5].turns[1].text)
    expect(replies).to_have_text(through_the_api(conversation="chat-0-5", cut=1))

    page.get_by_role("link", name="Type your own").click()
    page.get_by_label("Your conversation").fill(context := "Poster: my <i>printer</i> fails")
    page.get_by_role("button", name="Write replies").click()
    expect(page.locator(".talk-window .said")).to_have_text(["my <i>printer</i> fails"])
    page.get_by_label("Decoder", exact=True).select_option("top-p")
    expect(page.locator("main")).to_contain_text("Top-p sampling, seed 0")
    page.get_by_role("link", name="Draw again").click()
    asked = {"context": context, "decoding": {"decoder": "top-p"}, "seed": 1}
    expect(replies).to_have_text(drawn := through_the_api(**asked))

    page.get_by_role("button", name="Accept R-Conv #2 as Responder").click()
    expect(page.locator(".turn.added .said")).to_have_text(drawn[3:])
    page.get_by_label("Your turn").fill("no luck")
    page.keyboard.press("Enter")
    expect(page.locator(".turn.added .said")).to_have_text([drawn[3], "no luck"])
    added = [{"role": "responder", "text": drawn[3]}, {"role": "poster", "text": "no luck"}]
    expected = through_the_api(**asked, added=added)
    page.reload()  # the address holds it all
    expect(replies).to_have_text(expected)


def test_two_raters_judge_by_keyboard_and_see_no_name(site, page, new_page):
    second = new_page()
    invitation = site.json("team", "chats", "--invite", "annotator")["link"]
    sign_up(second, site.url + urlsplit(invitation).path, "second")
    page.goto(f"{site.url}/corpora/1/reviews/new/?run=1&run=2")
    page.get_by_label("Name", exact=True).fill("Pilot")
    page.get_by_role("checkbox", name="second").check()
    page.get_by_label("which is better").fill("2")
    page.get_by_label("which role").fill("1")
    page.get_by_role("button", name="Create the study").click()
    expect(page.get_by_role("link", name="Start judging")).to_be_visible(timeout=120_000)
    study, pressed = page.url, {}
    api = study.replace("/corpora/", "/api/v1/corpora/").replace("/reviews/", "/studies/")

    for rater, name, keys in ((second, "second", "132311212"), (page, "researcher", "311123122")):
        rater.goto(study)
        sent = [rater.content(), *(rater.request.get(api + path).text() for path in ("", "questions/"))]
        rater.get_by_role("link", name="Start judging").click()
        for number, key in enumerate(keys, 1):
            expect(rater.locator("#count")).to_contain_text(f"Question {number} ")
            sent.append(rater.content())
            pressed[name, str(number)] = key, rater.locator(".sides .said").first.inner_text()
            rater.keyboard.press(key)
        assert not re.search("baseline|r-conv|true turn|chat-0", " ".join(sent), re.IGNORECASE)
        assert rater.request.get(api + "results/").status == 403
        rater.get_by_role("button", name="Hand in my answers").click()

    expect(second.locator("main")).to_contain_text("Your answers are in.")
    assert "Baseline" not in second.content()
    ranking = page.locator("section", has=page.get_by_role("heading", name="Ranking")).locator("tbody th")
    expect(ranking).to_have_count(3)
    assert sorted(ranking.all_inner_texts()) == ["Baseline", "R-Conv", "True turn"]
    expect(page.locator("main")).to_contain_text("researcher and second")
    with page.expect_download() as answers:
        page.get_by_role("link", name="Every answer").click()
    keys = {"left": "1", "tie": "2", "right": "3", "poster": "1", "responder": "2"}
    rows = csv.DictReader(io.StringIO(answers.value.path().read_text(encoding="utf-8-sig")))
    assert {
        (row["rater"], row["number"]): (keys[row["choice"]], row["left_reply"]) for row in rows
    } == pressed
