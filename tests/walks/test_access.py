"""Every route, with every method, as every kind of person."""

import pytest
from django.test import Client

from tests.walks.routes import ACCOUNTS, ANYONE, MEMBERS, ROUTES, SIGHTED, Ask, served

pytestmark = pytest.mark.once

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def refused(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/login/?next")


def test_the_walk_knows_every_route_and_every_method_of_the_api():
    assert sorted(name for name, _, _ in served()) == sorted(ROUTES)
    for name, _, view in served():
        if name.startswith("api:"):
            handled = getattr(view, "actions", None) or dir(view.cls)
            assert {method for method in METHODS if method.lower() in handled} == set(ROUTES[name]), name


@pytest.mark.parametrize("route", ROUTES)
def test_only_those_who_may_get_an_answer_or_change_anything(site, route):
    wrong = []
    readers = ROUTES[route].get("GET", Ask(set())).who
    for method in METHODS:
        for person in sorted(ANYONE):
            if ask := ROUTES[route].get(method):
                response = site.ask(person, method, route, ask)
                if person in ask.who:
                    right = not refused(response) and response.status_code < (401 if ask.refusal else 400)
                else:
                    told_no = refused(response) or (ask.refusal and response.status_code == 400)
                    right = told_no and not response.wrote
            elif person not in readers or person == max(readers):  # a page may read these as it reads GET
                response = site.ask(person, method, route, Ask(set()))
                told_no = refused(response) or response.status_code in (400, 405)
                right = (told_no or (person in readers and not response.cause)) and not response.wrote
            else:
                continue
            if not right:
                said = response.cause or response.wrote[:1] or response.body[-150:]
                wrong.append(f"{method} as {person}: {response.status_code} {said}")
    assert not wrong, "\n".join(wrong)


def test_owning_one_corpus_opens_nothing_in_another(site):
    """The outsider puts their own corpus in the address, beside the ids of things in ours."""
    wrong = []
    for route, methods in ROUTES.items():
        parts = site.parts(route)
        corpus = {name: 2 for name in parts if name in ("pk", "corpus_id")}
        within = [name for name in parts if name not in (*corpus, "kind", "username")]
        for method, ask in methods.items():
            if "corpora/<" in site.patterns[route]:
                response = site.ask("outsider", method, route, ask, **corpus)
                harmless = refused(response) or (response.status_code == 302 and not response.wrote)
                if response.cause or (within and not harmless) or b"Sample " in response.body:
                    wrong.append(f"{method} {route}: {response.status_code} {response.cause}")
    assert not wrong, "\n".join(wrong)


def test_no_list_shows_what_its_reader_may_not_open(site):
    for route, methods in ROUTES.items():
        ask = methods.get("GET")
        if ask and ask.who == ACCOUNTS and route != "api:schema":
            assert b"Sample " not in site.ask("outsider", "GET", route, ask).body, route
        if ask and ask.who - SIGHTED == MEMBERS - SIGHTED:  # the annotator labels blind
            assert b"model-a" not in site.ask("annotator", "GET", route, ask).body, route


def test_no_other_site_can_make_a_signed_in_browser_change_anything(site, monkeypatch):
    monkeypatch.setattr(site, "client", Client(enforce_csrf_checks=True))
    for route, methods in ROUTES.items():
        for method, ask in methods.items():
            if method != "GET":
                response = site.ask(max(ask.who, default="owner"), method, route, ask)
                assert response.wrote == [], route
                assert response.status_code == 403 or max(ask.who) == "stranger", route
