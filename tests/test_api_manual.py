"""The script in docs/api.md, run as it is printed."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.api import SAMPLE, Api
from tests.installation import ROOT, Installation

MANUAL = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")

pytestmark = pytest.mark.once


def test_it_imports_trains_and_prints_the_metrics_and_nothing_leaves_the_machine(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "conversations.jsonl")
    site = Installation(tmp_path / "home").watched()
    api = Api(site.url, site.json("token", "researcher")["token"])
    script = [sys.executable, "-c", re.search("```python\n(.*?)```", MANUAL, re.S)[1]]
    given = site.environment | {"DEIXIS_URL": site.url, "DEIXIS_TOKEN": api.token}
    try:
        site.start()
        printed = subprocess.check_output(script, cwd=tmp_path, env=given, text=True)
        metrics, schema = api.get("runs/1/")["metrics"], api.get("schema/?format=json")
        refusal = api.ask("POST", "corpora/", json={}).json()
    finally:
        site.stop()
    assert f"perplexity: {metrics['perplexity']['value']:.2f} (" in printed
    assert "recall@1: " in printed
    assert site.hosts_elsewhere() == set()

    assert str(refusal).replace("'", '"') in MANUAL
    for path in re.findall(r"`(\S*/)`", MANUAL.partition("| To | Use |")[2]):
        whole = "/api/v1/" + path.replace("C/", "corpora/{id}/").replace("R/", "runs/{id}/")
        assert whole in schema["paths"]
