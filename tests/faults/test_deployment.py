"""Backups between databases and stores, and the commands of the Docker image."""

import json
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
import requests
import yaml

from tests import stored
from tests.api import Api
from tests.faults.lab import Lab
from tests.installation import ROOT, Installation, wait_for
from tests.servers import S3, Postgres, Redis, listening

pytestmark = pytest.mark.once

LISTS = ["corpora/", "runs/", "jobs/", "users/", "runs/5/evaluations/", "corpora/1/mentions/?text=printer"]
LISTS += [
    f"corpora/1/{part}/" for part in ("labels", "predictions", "recordings", "reply-reports", "studies")
]


def contents(api):
    lists = {path: api.all(path) for path in LISTS}
    files = [
        ZipFile(BytesIO(api.ask("GET", f"runs/{run['id']}/download/").content)) for run in lists["runs/"]
    ]
    return lists | {
        "export": api.ask("GET", "corpora/1/export/").text,
        "artifacts": {each.filename: each.CRC for file in files for each in file.infolist()},
        "comparison": api.get("compare/?runs=4,5"),
    }


def test_an_installation_moves_to_postgresql_and_s3_and_back(tmp_path):
    with Lab(stored.unpack(stored.ALL[-1], tmp_path / "laptop")) as laptop:
        with laptop.labelling():
            wait_for(lambda: laptop.acknowledged)
            earlier = set(laptop.acknowledged)
            laptop.json("backup", tmp_path / "busy.zip")
        expected, token = contents(laptop.api), laptop.api.token
        laptop.json("backup", tmp_path / "laptop.zip")

    busy = Installation(tmp_path / "busy")
    busy.json("restore", tmp_path / "busy.zip")
    with closing(sqlite3.connect(busy.home / "deixis.sqlite3")) as database:
        kept = {key for (key,) in database.execute("SELECT key FROM annotation_label")}
    assert {key.replace("-", "") for key in earlier} <= kept

    with Postgres() as postgres, S3() as s3:
        shared = {"DATABASE_URL": postgres.url, **s3.new_bucket("deixis")}
        server = Lab(tmp_path / "server", **shared)
        server.json("restore", tmp_path / "laptop.zip")
        api = Api(server.url, token)
        try:
            server.start()
            assert contents(api) == expected
            server.add_worker(DEIXIS_HOME=str(tmp_path / "another machine"))
            corpus = api.succeeded(api.upload("second"))["result"]["corpus"]
            api.succeeded(api.post("runs/", corpus=corpus, model="svm"))
            assert api.ask("DELETE", "runs/2/").ok
            expected = contents(api)
            assert server.json("backup", tmp_path / "server.zip")["files"] > 0
        finally:
            server.stop_workers()
            server.stop()
        assert not list(tmp_path.glob("[sa]*/files/*"))

    home = Installation(tmp_path / "home")
    home.json("restore", tmp_path / "server.zip")
    assert len(list(home.home.glob("files/artifacts/*"))) == len(expected["runs/"])
    try:
        home.start()
        assert contents(Api(home.url, token)) == expected
    finally:
        home.stop()


def test_the_images_own_commands_work_behind_tls(tmp_path):
    services = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]
    web = json.loads(re.search("^CMD (.*)", (ROOT / "docker" / "Dockerfile").read_text(), re.M)[1])
    with Postgres() as postgres, Redis() as redis:
        given = {
            "DEIXIS_URL": "https://deixis.test",
            "DATABASE_URL": postgres.url,
            "CELERY_BROKER_URL": redis.url,
        }
        assert set(services["web"]["environment"]) == {*given, "PGPASSWORD"}
        site = Installation(tmp_path / "data", **given)

        def start(command):
            here = re.sub(r"(0\.0\.0\.0|127\.0\.0\.1):8000", f"127.0.0.1:{site.port}", shlex.join(command))
            program, *arguments = shlex.split(here)
            return subprocess.Popen(
                [Path(sys.executable).with_name(program), *arguments], env=site.environment
            )

        def healthy(service):
            return start(services[service]["healthcheck"]["test"][1:]).wait() == 0

        assert not healthy("worker")
        running = [start(web), start(services["worker"]["command"])]
        try:
            wait_for(lambda: listening(site.port) and healthy("web") and healthy("worker"))
            link = site.json("user", "owner1", "--admin")["link"].replace(given["DEIXIS_URL"], site.url)
            plain = requests.get(link, headers={"Host": "deixis.test"}, allow_redirects=False)
            proxied = {"Host": "deixis.test", "X-Forwarded-Proto": "https"}
            page = requests.get(link, headers=proxied)
            assert plain.headers["Location"].startswith("https://deixis.test/")
            assert "Secure" in page.headers["Set-Cookie"]
            assert "max-age" in page.headers["Strict-Transport-Security"]
            assert "default-src 'self'" in page.headers["Content-Security-Policy"]
            assert requests.get(f"{site.url}/static/css/theme.css", headers=proxied).ok
            assert requests.get(link, headers=proxied | {"Host": "other.test"}).status_code == 400
        finally:
            for process in running:
                process.terminate()
        assert [process.wait(30) for process in running] == [0, 0]
        checked = site.run("check", "--deploy", "--fail-level", "WARNING")
        assert checked.returncode == 0, checked.stderr
