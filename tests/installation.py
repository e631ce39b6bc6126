"""A real Deixis in a folder of its own, driven as a user would drive it."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.1)
    return result


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Installation:
    program = ROOT / "manage.py"

    def __init__(self, home, **environment):
        self.home = home
        inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "CELERY_BROKER_URL")}
        self.environment = {**inherited, "DEIXIS_HOME": str(home), **environment}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.server = None
        self.output = home.with_suffix(".log")

    def watched(self):
        """Its processes can reach only this machine, and `hosts_elsewhere` tells what else they tried."""
        self.hosts = self.home.with_suffix(".hosts")
        self.environment |= {"PYTHONPATH": str(ROOT / "tests" / "watched"), "WATCHED_HOSTS": str(self.hosts)}
        return self

    def hosts_elsewhere(self):
        return set(self.hosts.read_text().split()) - {"127.0.0.1", "::1", "localhost"}

    def command(self, *arguments):
        return [sys.executable, str(self.program), *map(str, arguments)]

    def run(self, *arguments):
        return subprocess.run(self.command(*arguments), env=self.environment, capture_output=True, text=True)

    def json(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def start(self, *options):
        """Start `deixis serve`, and return the last address that it prints: at first, the set-up link."""
        with self.output.open("w") as output:
            command = self.command("serve", "--port", self.port, *options)
            self.server = subprocess.Popen(command, env=self.environment, stdout=output, stderr=output)
        return wait_for(self._addresses)[-1]

    def _addresses(self):
        assert self.server.poll() is None, self.output.read_text()
        return re.findall(re.escape(self.url) + r"\S*", self.output.read_text())

    def stop(self):
        if self.server and self.server.poll() is None:
            self.server.send_signal(signal.SIGTERM)
            try:
                self.server.wait(30)
            finally:
                self.server.kill()
