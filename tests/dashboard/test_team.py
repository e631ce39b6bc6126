from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from annotation import team
from annotation.models import Invitation
from tests.labelling import give, ids, plain_corpus

ACCOUNT = {"username": "annotator1", "password": "a long enough phrase"}


@pytest.fixture
def corpus(db):
    return plain_corpus(2, 5)


@pytest.fixture
def owner(corpus, member, client):
    client.force_login(member(corpus, "owner"), "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def api(corpus, owner):
    def call(method, path, **data):
        return getattr(owner, method)(
            f"/api/v1/corpora/{corpus.pk}/{path}/", data, content_type="application/json"
        )

    return call


def roles(corpus):
    return dict(corpus.memberships.values_list("user__username", "role"))


def test_a_link_makes_one_account_with_its_role(corpus, owner):
    link = owner.post(f"/corpora/{corpus.pk}/team/members/", {"role": "annotator"}).context["link"]
    assert "already" in owner.post(link).text  # and the link is not used up
    assert "too short" in Client().post(link, {**ACCOUNT, "password": "x"}).text
    assert Client().post(link, ACCOUNT, follow=True).redirect_chain == [(f"/corpora/{corpus.pk}/label/", 302)]
    assert Client().post(link, {**ACCOUNT, "username": "annotator2"}).status_code == 404
    assert roles(corpus) == {"owner": "owner", "annotator1": "annotator"}
    assert not User.objects.filter(is_superuser=True).exists()


def test_an_account_accepts_through_the_api(corpus, api):
    secret, guest = api("post", "invitations", role="viewer").json()["link"].split("/")[-2], Client()
    guest.force_login(User.objects.create_user("guest"), "django.contrib.auth.backends.ModelBackend")
    assert guest.post("/api/v1/join/", {"secret": secret}).json() == {"role": "viewer", "corpus": corpus.pk}
    assert roles(corpus)["guest"] == "viewer"


@pytest.mark.parametrize("how", ["expired", "withdrawn", "inviter demoted"])
def test_a_link_stops_working(corpus, api, member, how):
    made = api("post", "invitations", role="owner").json()
    assert Client().get(made["link"]).status_code == 200
    if how == "expired":
        Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    elif how == "withdrawn":
        api("delete", f"invitations/{made['id']}")
    else:
        member(corpus, "owner", "successor")
        team.set_role(None, corpus, "owner", "viewer")
    assert Client().post(made["link"], ACCOUNT).status_code == 404


def test_roles_change_and_the_last_owner_stays(corpus, api, member):
    give(member(corpus, "annotator"), corpus, ids(corpus))
    assert api("put", "members/annotator", role="adjudicator").status_code == 200
    assert roles(corpus)["annotator"] == "adjudicator"
    api("delete", "members/annotator")
    assert "only owner" in api("delete", "members/owner").json()["error"]["message"]
    assert api("get", "members").json()["results"] == [{"username": "owner", "role": "owner"}]
    assert api("get", "labels").json()["count"] == 10


def test_the_plan_is_one_in_the_page_and_the_api(corpus, owner, api):
    plan = api("patch", "plan", sample=6, share=50, people=3).json()
    assert api("get", "progress").json()["coverage"] == {
        "mentions": 6,
        "finished": 0,
        "places": 12,
        "filled": 0,
    }
    form = {name: "" if value is None else value for name, value in plan.items()}
    page = f"/corpora/{corpus.pk}/team/plan/"
    assert "No mention matches" in owner.post(page, form | {"words": "absent"}).text
    owner.post(page, form | {"sample": 4})
    assert api("get", "plan").json() == plan | {"sample": 4}
    assert api("patch", "plan", people=0).status_code == 400


def test_guidelines_are_markdown_that_cannot_script(corpus, owner, api):
    api("put", "guidelines", guidelines="## Ours\n<script>x</script> [y](javascript:x)")
    page = owner.get(f"/corpora/{corpus.pk}/label/").text
    assert "<h2>Ours</h2>" in page
    assert "&lt;script&gt;x" in page
    assert 'href="javascript' not in page
    assert "## Generic" in api("put", "guidelines", guidelines="").json()["guidelines"]


def test_pace_leaves_out_breaks(corpus, owner, api, member):
    user, start = member(corpus, "annotator"), timezone.now() - timedelta(days=1)
    for mention, second in zip(ids(corpus), (0, 3, 6, 3600, 3603), strict=False):
        give(
            user, corpus, [mention], "plural" if second else "generic", time=start + timedelta(seconds=second)
        )
    (person,) = api("get", "progress").json()["people"]
    assert (person["count"], person["per_minute"], person["mix"]["plural"]) == (5, pytest.approx(20), 4)
    assert "20.0" in owner.get(f"/corpora/{corpus.pk}/team/{corpus.annotators.get().pk}/").text
