"""No request makes the server fail. FUZZ_EXAMPLES=200 searches further than the suite has time to."""

import json
import os
import re
from dataclasses import replace
from urllib.parse import urlencode

import pytest
import schemathesis
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from modeling.conversation.decoding import Decoding
from modeling.models import all_models
from modeling.settings import parameters
from tests.walks.routes import ROUTES

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))
TYPED = ["a\0b", str(2**63), "²"]  # in addresses and forms
SENT = ["a\0b", "\ud800", 2**63, None, [[]]]  # in JSON
if "FUZZ_EXAMPLES" in os.environ:
    TYPED += ["-1", "0", "nan", "%'\"\\", "x" * 300]
    SENT += [2**31, -1, 0, 1e308, "", {"a": {}}, "x" * 300]


def fault(response):
    """A failure, or a refusal that is not in the API's one shape."""
    if response.status_code >= 500:
        return response.cause or response.status_code
    if response.status_code >= 400 and response.request["PATH_INFO"].startswith("/api/v1/"):
        return set(response.json()["error"]) != {"code", "message", "fields"} and response.body
    return None


def spoilt(value, bad):
    """Copies of a body, each with one of its values replaced."""
    yield from bad
    if isinstance(value, dict):
        yield from (value | {key: each} for key in value for each in spoilt(value[key], bad))
    elif isinstance(value, list) and value:
        yield from ([each] for each in spoilt(value[0], bad))


@pytest.fixture(scope="module")
def schema():
    return json.loads(json.dumps(SchemaGenerator().get_schema(public=True), default=str))


@pytest.mark.once
def test_the_schema_is_valid_and_guesses_at_nothing(schema):
    validate_schema(schema)
    assert not GENERATOR_STATS, "see the warnings of `deixis spectacular`"


@pytest.mark.once
def test_every_number_that_a_job_takes_has_bounds():
    for settings_class in (Decoding, *(model.settings for model in all_models().values())):
        numbers = [each for each in parameters(settings_class).values() if each.kind in ("integer", "number")]
        assert [each.name for each in numbers if None in (each.low, each.high)] == []


def operation_of(schema, site, route, method):
    path = re.sub(r"<[^>]+>|\(.+?\)", "{}", site.patterns[route])
    (found,) = [each for each in schema["paths"] if re.sub(r"{\w+}", "{}", each) == f"/{path}"]
    return found, schema["paths"][found][method.lower()]


def query_keys(schema, site, route, method, person):
    """Those that the API documents, or that a page's own forms and links use."""
    if route.startswith("api:"):
        documented = operation_of(schema, site, route, method)[1].get("parameters", [])
        return {each["name"] for each in documented if each["in"] == "query"} - {"page", "page_size"}
    page = site.ask(person, method, route, ROUTES[route][method]).body.decode()
    main = page.partition("<main")[2]
    forms = re.findall(r"<form(?![^>]*post).*?</form>", main, re.S)
    links = re.findall(r'href="(\?[^"]*)"', main)
    return {
        *re.findall(r' name="([\w-]+)"', "".join(forms)),
        *re.findall(r"[?;](\w+)=", "".join(links)),
    }


@pytest.mark.parametrize("route", [route for route in ROUTES if route != "api:schema"])
def test_an_awkward_value_in_a_good_request_is_no_failure(site, schema, route):
    wrong = []
    for method, ask in ROUTES[route].items():
        person = max(ask.who - {"viewer"}, default="stranger")
        tries = [(ask, {name: 2**63}) for name, value in site.parts(route).items() if isinstance(value, int)]
        if "{1,18}" in site.patterns[route]:
            tries = []
        for key in query_keys(schema, site, route, method, person) if method == "GET" else ask.query:
            tries += [(replace(ask, query=ask.query | {key: value}), {}) for value in TYPED]
        bad = SENT if route.startswith("api:") and not ask.files else TYPED
        for body in spoilt(ask.body, bad) if ask.body else ():
            if isinstance(body, dict) or bad is SENT:
                tries.append((replace(ask, body=body), {}))
        for asked, parts in [(ask, {}), *tries]:
            if found := fault(site.ask(person, method, route, asked, **parts)):
                wrong.append(
                    f"{method} {ascii([parts, asked.query, asked.body])[:250]}: {ascii(found)[:200]}"
                )
    assert not wrong, "\n".join(wrong)


@pytest.fixture(scope="module")
def operations(schema):
    return schemathesis.openapi.from_dict(schema)


@pytest.mark.parametrize(
    "route", [route for route in ROUTES if route[:4] == "api:" and route != "api:schema"]
)
def test_schemathesis_finds_no_failure(site, schema, operations, route):
    for method, ask in ROUTES[route].items():
        operation = operations[operation_of(schema, site, route, method)[0]][method]
        modes = schemathesis.GenerationMode if operation.query or operation.body else []
        if modes and not ask.files:
            cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes])
            fuzz(site, route, method, max(ask.who - {"viewer"}), cases)


def fuzz(site, route, method, person, cases):
    """Real ids stand in the address, or nearly every request would end as 404."""

    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(cases)
    def send(case):
        body = case.body if isinstance(case.body, dict | list | str | int | float) else None
        query = {key: value for key, value in dict(case.query or {}).items() if value is not None}
        address = f"{site.address(route)}?{urlencode(query, doseq=True, errors='replace')}"
        sent = json.dumps(body, default=str)
        assert not fault(site.send(person, method, address, data=sent, content_type="application/json"))

    send()
