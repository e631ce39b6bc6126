"""A newcomer's whole path, in a browser, against a real server and worker."""

import json
import re

import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

from annotation import sample

PAPER_MODELS = ("Baseline", "R-Conv", "LDA-Conv", "R-LDA-Conv")
TRAINING = 200_000  # milliseconds

pytestmark = pytest.mark.timeout(600)


def go(page, link):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=link, exact=True).click()


def follow_job(page, destination):
    """A job's page goes on by itself, unless the job had ended before the page opened."""
    link = page.get_by_role("link", name="Open the result")
    expect(link.or_(destination).or_(page.get_by_role("alert")).first).to_be_visible(timeout=TRAINING)
    if link.is_visible():
        link.click()
    expect(destination).to_be_visible()


def start_training(page, *models, **settings):
    go(page, "Train")
    for model in models:
        with page.expect_response(re.compile(r"/train/\?")):
            page.get_by_role("checkbox", name=model, exact=True).check()
    page.get_by_text("More settings").click()
    for name, value in settings.items():
        page.get_by_label(name.capitalize()).first.fill(str(value))
    page.get_by_role("button", name="Start training").click()


def sample_senses(annotator):
    conversations = map(json.loads, sample.FILE.read_text(encoding="utf-8").splitlines())
    labels = [label for talk in conversations for turn in talk["turns"] for label in turn.get("labels", [])]
    return [label["label"] for label in labels if label["annotator"] == annotator]


def test_from_the_first_account_to_replies_side_by_side(site, page, tmp_path):
    page.goto(site.setup_link)
    page.get_by_label("Username").fill("researcher")
    page.get_by_label("Password").fill("kettle handle steam")
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("button", name="Load the sample")).to_be_visible()

    # A folder in the Ubuntu layout, whose file names repeat across its folders.
    for folder, question in (("3", "can you help?"), ("4", "is your disk full?")):
        (tmp_path / "dialogs" / folder).mkdir(parents=True)
        (tmp_path / "dialogs" / folder / "1.tsv").write_text(
            f"2010-01-01T10:00:00.000Z\tfirst\t\t{question}\n2010-01-01T10:01:00.000Z\tsecond\tfirst\tyes\n"
        )
    page.get_by_role("link", name="Import conversations").click()
    page.set_input_files("[webkitdirectory]", tmp_path / "dialogs")
    page.get_by_label("Corpus name").fill("Chats")
    page.get_by_role("button", name="Import", exact=True).click()
    follow_job(page, page.get_by_role("link", name="Open the corpus"))
    go(page, "Conversations")
    expect(page.locator("main tbody tr")).to_have_count(2)
    page.locator("main tbody a").first.click()
    expect(page.locator("main mark")).to_have_text(["you"])
    expect(page.locator(".turn .who")).to_contain_text(
        [re.compile("poster", re.I), re.compile("responder", re.I)]
    )

    go(page, "Corpora")
    page.get_by_role("button", name="Load the sample").click()
    go(page, "Agreement")
    expected = cohen_kappa_score(sample_senses("model-a"), sample_senses("model-b"))
    expect(page.locator("main")).to_contain_text(f"{expected:.3f}")
    expect(page.locator("#confusion")).to_contain_text("generic")

    go(page, "Label")
    expect(page.locator("#stage mark").first).to_be_visible()
    for key in "22122":
        page.keyboard.press(key)
    expect(page.locator("#saved")).to_have_attribute("data-state", "saved")
    exported = [json.loads(line) for line in site.run("export", "Sample").stdout.splitlines()]
    given = [label for talk in exported for turn in talk["turns"] for label in turn.get("labels", [])]
    mine = sorted(label["label"] for label in given if label["annotator"] == "researcher")
    assert mine == ["generic", *["singular"] * 4]

    start_training(page, "Baseline", epochs=200, patience=200, hidden=512)
    expect(page.locator("[data-job-state=running]")).to_be_visible()
    expect(page.locator("#curves .scatterlayer .trace").first).to_be_attached(timeout=TRAINING)
    expect(page.locator("#log")).not_to_be_empty()
    page.get_by_role("button", name="Cancel job").click()
    expect(page.locator("[data-job-state=cancelled]")).to_be_visible()

    start_training(page, "SVM")
    follow_job(page, page.get_by_text("Accuracy").first)

    start_training(page, *PAPER_MODELS, epochs=2)
    follow_job(page, page.get_by_role("heading", name="Compare", exact=True))
    scores = page.locator("table.scores")
    expect(scores.locator("thead")).to_contain_text(re.compile("Perplexity.*Recall@1", re.S))
    for model in PAPER_MODELS:
        row = scores.locator("tbody tr").filter(has=page.get_by_role("link", name=re.compile(f"^{model}")))
        assert 1 < float(row.locator(".figure b").first.inner_text()) < 1000
    expect(page.locator("[data-chart] svg").first).to_be_visible()

    page.get_by_role("link", name="Read their replies side by side").click()
    expect(page.locator(".replies thead th")).to_have_text(["Model", "As Poster", "As Responder"])
    expect(page.locator(".reply .said")).to_have_text([re.compile(r"\S")] * 8, timeout=TRAINING)
