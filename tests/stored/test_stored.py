"""This version opens what each earlier one stored. tests/walks opens every page of the latest."""

import json
from zipfile import ZipFile

import pytest

from modeling.models import all_models
from tests import stored
from tests.api import Api
from tests.installation import Installation

pytestmark = pytest.mark.once


@pytest.fixture(params=stored.ALL, ids=lambda path: path.stem)
def api(request, tmp_path):
    home = stored.unpack(request.param, tmp_path / "home")
    site = Installation(home, HF_HUB_CACHE=str(home / stored.HUB)).watched()
    api = Api(site.url, site.json("token", "owner")["token"])
    api.promised = json.loads((site.home / stored.PROMISED).read_text())
    try:
        site.start()
        yield api
    finally:
        site.stop()
    assert site.hosts_elsewhere() == set()


def same_or_more(now, then):
    """A later version may add keys."""
    if isinstance(then, dict):
        return all(key in now and same_or_more(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(same_or_more, now, then, strict=True))
    return now == (pytest.approx(then, abs=0.05) if isinstance(then, float) else then)


def test_the_data_is_all_there_and_every_model_measures_as_it_did(api):
    runs = api.all("runs/?family=conversation")
    again = api.post(f"runs/{runs[0]['id']}/evaluate/")

    exports = (api.ask("GET", "corpora/1/export/").text, api.promised["export"])
    assert same_or_more(*([json.loads(line) for line in text.splitlines()] for text in exports))
    for run, then in api.promised["predictions"].items():
        assert same_or_more(api.post(f"runs/{run}/predict/", text=stored.DIALOGUE), then)
    for run in runs:
        assert api.post(f"runs/{run['id']}/generate/", role="poster", context="A: hello")["responses"]

    api.succeeded(again)
    then, now = (each["metrics"]["perplexity"] for each in api.all(f"runs/{runs[0]['id']}/evaluations/"))
    assert (now["value"], now["n"]) == pytest.approx((then["value"], then["n"]), rel=0.01)


def test_the_latest_holds_every_kind_of_model():
    with ZipFile(stored.ALL[-1]) as archive:
        described = [name for name in archive.namelist() if name.endswith("/run.json")]
        assert {json.loads(archive.read(name))["model"] for name in described} == set(all_models())
