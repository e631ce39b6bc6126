"""PostgreSQL, Redis and S3 servers that belong to one test, so that it may stop and wipe them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.conftest import missing
from tests.installation import free_port, wait_for


def program(name):
    places = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    return shutil.which(name, path=os.pathsep.join(places)) or missing(f"{name} is not installed")


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Postgres:
    def __init__(self):
        self.port = free_port()
        self.url = f"postgres://deixis@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        program("initdb")
        self.folder = tempfile.mkdtemp(prefix="deixis-postgres-")
        self.account = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self.account:
            shutil.chown(self.folder, self.account)
        self._run(
            "initdb", "--username=deixis", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        # Autovacuum cannot see a test's uncommitted rows, and would have queries planned for empty tables.
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off -c autovacuum=off"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", f"{self.folder}/log")

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, name, *arguments):
        command = [program(name), "-D", self.folder, *arguments]
        subprocess.run(command, user=self.account, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


class Listener:
    def __enter__(self):
        self.port = free_port()
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()

    def start(self):
        self.process = subprocess.Popen(self.command(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_for(lambda: listening(self.port))

    def crash(self):
        self.process.kill()
        self.process.wait()


class Redis(Listener):
    def command(self):
        self.url = f"redis://127.0.0.1:{self.port}"
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class S3(Listener):
    def command(self):
        return [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(self.port)]

    def new_bucket(self, name):
        """The environment that makes Deixis use it."""
        import requests

        address = f"http://127.0.0.1:{self.port}"
        requests.put(f"{address}/{name}").raise_for_status()
        keys = {"AWS_ACCESS_KEY_ID": "testing", "AWS_SECRET_ACCESS_KEY": "testing"}
        return {
            "DEIXIS_S3_BUCKET": name,
            "AWS_ENDPOINT_URL": address,
            "AWS_DEFAULT_REGION": "us-east-1",
            **keys,
        }


if __name__ == "__main__":  # python -m tests.servers COMMAND...: run it with PostgreSQL and Redis of its own
    with Postgres() as postgres, Redis() as redis:
        urls = {"DATABASE_URL": postgres.url, "CELERY_BROKER_URL": redis.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
