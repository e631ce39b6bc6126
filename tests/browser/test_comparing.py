"""Training from the form, and comparing, in Chromium against a real server and worker."""

import re

import msgspec
from playwright.sync_api import expect

from tests.runs import chats

NAME = "<b>wide</b> & deep"


def go(page, link):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=link, exact=True).click()


def test_train_two_models_and_compare_them(site, page):
    path = site.home / "chats.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(chats(60)))
    site.json("import", path, "--corpus", "chats")
    sizes = ["--set=epochs=2", "--set=embedding_size=8", "--set=encoder="]
    site.json("experiment", "chats", "--model", "baseline,r-conv", "--set=hidden_size=8", *sizes)
    page.goto(site.setup_link)
    page.get_by_label("Username").fill("researcher")
    page.get_by_label("Password").fill("a long enough phrase")
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()

    # The form follows the ticked models and the recipe, and keeps what was typed.
    page.goto(f"{site.url}/corpora/1/train/?models=baseline")
    page.get_by_label("Epochs", exact=True).fill("0")
    page.get_by_role("checkbox", name="LDA-Conv", exact=True).check()
    expect(page.get_by_label("Topics (M)", exact=True)).to_be_visible()
    page.get_by_label("Recipe", exact=True).select_option("paper")
    expect(page.locator("[name=set-learning_rate]")).to_have_attribute("placeholder", "0.1")
    page.get_by_role("button", name="Start training").click()
    expect(page.locator(".errorlist")).to_contain_text("epochs must be a whole number from 1")

    page.goto(f"{site.url}/corpora/1/runs/2/")
    page.get_by_label("Name").fill(NAME)
    page.get_by_role("button", name="Rename").click()
    go(page, "Runs")
    page.get_by_role("button", name=f"Star {NAME}").click()
    expect(page.get_by_role("button", name=f"Star {NAME}")).to_have_attribute("aria-pressed", "true")
    for box in page.get_by_role("checkbox", name="Tick").all():
        box.check()
    page.get_by_role("button", name="Compare the ticked runs").click()

    expect(page.locator(".scores tbody th")).to_contain_text(["Baseline", NAME, "Chance", "TF-IDF"])
    expect(page.locator("[data-chart]").first.locator(".ytick")).to_have_text(["Baseline", NAME])
    expected = site.json("compare", 1, 2, "--reference", 2, "--metric", "recall@1")["panels"][0]["rows"][0]
    page.get_by_label("Against").select_option(label=NAME)
    page.wait_for_url(re.compile("reference=2"))
    page.get_by_role("link", name="Recall@1", exact=True).click()
    expect(page.locator(".findings")).to_contain_text(
        expected["metrics"]["recall@1/likelihood"]["difference"]["sentence"]
    )

    with page.expect_download() as table:
        page.get_by_role("link", name="LaTeX").first.click()
    assert r"\textless{}b\textgreater{}wide" in table.value.path().read_text()
    page.locator("[data-chart]").first.hover()
    with page.expect_download() as chart:
        page.locator(".modebar-btn").first.click()
    assert chart.value.path().read_text().startswith("<svg")

    page.get_by_role("link", name="Learning curves").click()
    expect(page.locator("[data-chart]").first.locator(".legendtext")).to_have_text(["Baseline", NAME])

    go(page, "Runs")
    page.get_by_role("checkbox", name=f"Tick {NAME}").check()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".runs tbody tr")).to_have_count(1)
