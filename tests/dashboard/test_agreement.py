import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from sklearn.metrics import cohen_kappa_score

from annotation.models import Mention
from tests.corpora import labelled, make_corpus, talk
from tests.labelling import give, ids, plain_corpus

FIRST = ["generic"] * 5 + ["singular"] * 4 + ["plural", "plural", "reported"]
SECOND = ["generic"] * 3 + ["singular"] * 5 + ["plural", "singular", "plural", "generic"]


@pytest.fixture
def corpus(db):
    pairs = enumerate(zip(FIRST, SECOND, strict=True))
    return make_corpus([talk(labelled(f"A: can you see {n}", a=a, **{"=b_1": b})) for n, (a, b) in pairs])


def command(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def report(*options):
    return json.loads(command("agreement", "talk", "--json", *options))


def test_page_api_and_command_give_one_kappa(corpus, admin_client):
    expected = cohen_kappa_score(FIRST, SECOND)
    (pair,) = report()["cohen_kappa"]
    assert (pair["annotators"], pair["value"], pair["n"]) == (["=b_1", "a"], pytest.approx(expected), 12)
    assert pair["low"] < pair["value"] < pair["high"]
    assert admin_client.get(f"/api/v1/corpora/{corpus.pk}/agreement/").json() == report()
    assert f"{expected:.3f}" in admin_client.get(f"/corpora/{corpus.pk}/agreement/").text
    assert f"{expected:.3f}" in command("agreement", "talk")


def test_scopes(corpus):
    two_way = [[sense == "generic" for sense in senses[:-1]] for senses in (FIRST, SECOND)]
    plural = [[sense == "plural" for sense in senses] for senses in (FIRST, SECOND)]
    for scope, (first, second) in {"two-way": two_way, "plural": plural}.items():
        (pair,) = report("--scope", scope)["cohen_kappa"]
        assert (pair["value"], pair["n"]) == (pytest.approx(cohen_kappa_score(first, second)), len(first))


def test_only_independent_current_labels_count(corpus, member):
    before, user = report(), member(corpus, "adjudicator")
    give(user, corpus, ids(corpus), "plural", adjudication=True)
    give(user, corpus, ids(corpus)[:6], "plural", assisted=True)
    give(user, corpus, ids(corpus)[6:], "plural")
    give(user, corpus, ids(corpus)[6:], None)
    after = report()
    assert after["krippendorff_alpha"] == before["krippendorff_alpha"]
    assert [pair["n"] for pair in after["cohen_kappa"]] == [12, 0, 0]
    assert "no item in common" in after["cohen_kappa"][1]["reason"]


def test_no_labels_is_undefined_everywhere(db, admin_client):
    corpus = plain_corpus(1, 1)
    assert report()["fleiss_kappa"]["value"] is None
    assert "undefined" in command("agreement", "talk")
    assert "undefined" in admin_client.get(f"/corpora/{corpus.pk}/agreement/").text
    with pytest.raises(CommandError, match="Nobody named 'x'"):
        report("--annotator", "x")


def test_a_cell_opens_its_mentions(corpus, admin_client):
    query = {"a": "a", "row": "generic", "b": "=b_1", "column": "referential", "scope": "two-way"}
    page = admin_client.get(f"/corpora/{corpus.pk}/agreement/mentions/", query).context["page"]
    assert list(page) == list(Mention.objects.filter(pk__in=ids(corpus)[3:5]).order_by("pk"))


def test_exports_keep_names_as_text(corpus, admin_client):
    def export(format):
        return admin_client.get(f"/corpora/{corpus.pk}/agreement/", {"export": format, "table": "pairs"})

    (row,) = csv.DictReader(io.StringIO(export("csv").content.decode("utf-8-sig")))
    assert (row["Annotator"], float(row["Cohen’s κ"])) == (
        "'=b_1",
        pytest.approx(cohen_kappa_score(FIRST, SECOND)),
    )
    assert r"=b\_1 & a & 12" in export("latex").text


def test_the_trend_follows_when_labels_were_given(db, member, admin_client):
    corpus, day = plain_corpus(10, 4), datetime(2024, 1, 1, tzinfo=UTC)
    first, second = (member(corpus, "annotator", name) for name in "ab")
    for mentions, time, swapped in (
        (ids(corpus)[:20], day + timedelta(1), False),
        (ids(corpus)[20:], day, True),
    ):
        for part, sense, other in (
            (mentions[::2], "generic", "plural"),
            (mentions[1::2], "plural", "generic"),
        ):
            give(first, corpus, part, sense, time=day)
            give(second, corpus, part, other if swapped else sense, time=time)
    trend = [(point["until"], point["krippendorff_alpha"]["value"]) for point in report()["trend"]]
    assert trend == [("2024-01-01T00:00:00Z", pytest.approx(-0.95)), ("2024-01-02T00:00:00Z", 1)]
    assert "Over time" in admin_client.get(f"/corpora/{corpus.pk}/agreement/").text
