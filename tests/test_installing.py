"""What pip installs works away from the checkout. The dependencies are those that are already here."""

import shutil
import signal
import subprocess
import sys

import psutil
import pytest
import requests

from tests.api import Api
from tests.conftest import missing
from tests.installation import ROOT, Installation, gone, wait_for

pytestmark = pytest.mark.once

PACKAGES = ("annotation", "dashboard", "modeling", "worker")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def files(folder):
    found = (path for package in PACKAGES for path in (folder / package).rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in found if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    return folder


def wheel(source, folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, source)
    return next(folder.glob("*.whl"))


def repository(source, folder):
    git = [shutil.which("git") or missing("git is not installed"), "-C", source]
    run(*git, "init")
    run(*git, "add", ".")
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    run(*git, *author, "commit", "--no-verify", "-m", "All")
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, repository])
def test_it_serves_the_sample_runs_a_job_and_ctrl_c_leaves_no_process(package, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    target = tmp_path / "installed"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, package(source, tmp_path))
    assert files(target) == files(source)

    site = Installation(tmp_path / "home", PYTHONPATH=str(target))
    site.program = target / "bin" / "deixis"
    try:
        assert "Create the first account" in requests.get(site.start()).text
        for path in ("css/theme.css", "js/charts.js", "plotly/plotly.min.js"):
            assert requests.get(f"{site.url}/static/{path}").ok
        api = Api(site.url, site.json("token", "owner1")["token"])
        assert api.post("corpora/sample/")["mentions"] > 100
        api.succeeded(api.upload("second"))
        children = psutil.Process(site.server.pid).children(recursive=True)
        site.server.send_signal(signal.SIGINT)
        assert site.server.wait(30) == 0
        wait_for(lambda: all(map(gone, children)))
    finally:
        site.stop()
