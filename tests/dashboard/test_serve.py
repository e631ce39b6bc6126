"""`deixis serve` and the command line, as real processes."""

import signal
import subprocess
import sys
from urllib.request import urlopen

import psutil
import pytest

from tests.installation import Installation, gone, wait_for


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("serve") / "home"


@pytest.fixture
def deixis(home):
    installation = Installation(home)
    yield installation
    installation.stop()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_serve_listens_on_loopback_and_leaves_no_process(deixis, stop):
    assert "Create the first account" in urlopen(deixis.start()).read().decode()
    server = psutil.Process(deixis.server.pid)
    assert {each.laddr.ip for each in server.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
    children = wait_for(server.children)
    server.send_signal(stop)
    assert deixis.server.wait(30) == (-stop if stop == signal.SIGKILL else 0)
    wait_for(lambda: all(map(gone, children)))
    assert "Traceback" not in deixis.output.read_text()


def test_a_taken_port_gets_a_message(deixis):
    deixis.start()
    refused = deixis.run("serve", "--port", deixis.port)
    assert refused.returncode == 1
    assert f"Port {deixis.port} is already in use" in refused.stderr


def test_help_lists_our_commands_and_a_typo_gets_a_hint(deixis):
    listed = [line.split()[0] for line in deixis.run().stdout.splitlines() if line.startswith("  ")]
    assert {"serve", "worker", "import", "jobs"} <= set(listed)
    assert "makemigrations" not in listed
    assert "Did you mean serve?" in deixis.run("sevre").stderr


def test_no_page_or_command_loads_a_slow_library_before_it_needs_it(deixis):
    script = "import sys, dashboard.cli; dashboard.cli.main(); import dashboard.urls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], env=deixis.environment, text=True)
    slow = {"celery", "gensim", "nltk", "plotly", "scipy", "sklearn", "torch", "transformers"}
    assert slow & set(loaded.split()) == set()


def test_a_ctrl_c_that_lands_in_a_finalizer_still_stops_the_command(deixis):
    script = """
import signal, time, weakref, dashboard.cli
from dashboard.management.base import DeixisCommand

def handle(*args, **options):
    weakref.finalize(lambda: 0, signal.raise_signal, signal.SIGINT)
    time.sleep(20)

DeixisCommand.handle = handle
dashboard.cli.main()
"""
    done = subprocess.run([sys.executable, "-c", script, "jobs"], env=deixis.environment, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"Stopped.\n")
