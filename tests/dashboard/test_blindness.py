"""Every address of a corpus is tried, so that a page added later is held to the same rule."""

import re

import pytest
from django.contrib.auth.models import User
from django.urls import URLResolver, get_resolver

from tests.corpora import labelled, make_corpus, talk
from tests.labelling import give, ids

QUERIES = [
    "",
    "export=jsonl",
    "export=csv",
    "annotator=colleague",
    "adjudicating=1&mention={0}&conversation={1}",
]
QUERIES += ["mention={0}", "conversation={1}", "gold=reported", "label=reported", "revise=", "q=you"]
ALLOWED = {
    "label/": "owner adjudicator annotator",
    "label/mine/": "owner adjudicator annotator",
    "queue/": "owner adjudicator annotator",
    "agreement/": "owner adjudicator viewer",
    "team/": "owner adjudicator viewer",
    "adjudicate/": "owner adjudicator",
    "adjudication/": "owner adjudicator",
    **dict.fromkeys(
        ("team/members/", "team/plan/", "team/guidelines/", "members/", "plan/", "invitations/"), "owner"
    ),
    **dict.fromkeys(("labels/", "progress/", "guidelines/"), "owner adjudicator annotator viewer"),
}


def routes(patterns, prefix="/"):
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def addresses(corpus):
    known = {"mention_id": ids(corpus)[0], "conversation_id": corpus.conversations.get().pk}
    for route in routes(get_resolver().url_patterns):
        if match := re.fullmatch(r"(.*/corpora/)<int:\w+>/(.*)", route):
            rest = re.sub(r"<\w+:(\w+)>", lambda part: str(known.get(part[1], 1)), match[2])
            yield f"{match[1]}{corpus.pk}/{rest}", rest


@pytest.fixture
def corpus(db):
    return make_corpus([talk(labelled("A: can you see", source="reported"), "B: do you mean me")])


def signed_in(client, user):
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")


def everything(client, corpus):
    seen = {}
    for address, _ in addresses(corpus):
        if client.get(address).status_code in (403, 404, 405):
            continue
        for query in QUERIES:
            response = client.get(f"{address}?{query.format(ids(corpus)[0], corpus.conversations.get().pk)}")
            assert response.status_code < 500
            seen[address, query] = re.sub(rb"\b[A-Za-z0-9]{64}\b", b"CSRF", response.getvalue())
    return seen


def test_nothing_that_an_annotator_can_read_depends_on_others_labels(corpus, member, client):
    user, colleague = member(corpus, "annotator"), member(corpus, "adjudicator", "colleague")
    give(user, corpus, ids(corpus))
    signed_in(client, user)
    before = everything(client, corpus)
    give(colleague, corpus, ids(corpus), "plural", note="a private note")
    give(colleague, corpus, ids(corpus), "reported", adjudication=True)
    after = everything(client, corpus)
    assert len(after) > 100
    assert [where for where in after if after[where] != before[where]] == []


@pytest.mark.parametrize("role", ["owner", "adjudicator", "annotator", "viewer", "outsider"])
def test_each_role_opens_its_own_pages(corpus, member, client, role):
    signed_in(client, User.objects.create_user(role) if role == "outsider" else member(corpus, role))
    for address, rest in addresses(corpus):
        if rest in ALLOWED:
            expected = 404 if role == "outsider" else 200 if role in ALLOWED[rest].split() else 403
            assert (address, client.get(address).status_code) == (address, expected)


def test_unsent_labels_are_not_saved_in_the_next_persons_name(corpus, member, client):
    signed_in(client, member(corpus, "annotator", "first"))
    outbox = client.get(f"/corpora/{corpus.pk}/label/").context["setup"]["outbox"]
    signed_in(client, member(corpus, "annotator", "second"))
    body = {"outbox": outbox, "labels": [{"mention": ids(corpus)[0], "label": "generic"}]}
    assert client.post(f"/api/v1/corpora/{corpus.pk}/labels/", body, "application/json").status_code == 403
