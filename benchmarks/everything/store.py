"""An installation of one size on one database, and the processes that are timed in it."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlsplit
from urllib.request import urlopen

import psycopg2

from tests.installation import ROOT, Installation


@dataclass
class Timing:
    name: str
    target: float | None = None  # in seconds; none where the work is as large as the corpus
    seconds: float = 0
    megabytes: float = 0
    queries: int | None = None
    first: float | None = None  # seconds for the first call, where later ones find something cached
    problem: str = ""


class Store(Installation):
    def __init__(self, folder: Path, name: str, server: str = "") -> None:
        """`server` is the URL of any database on a PostgreSQL server; without it, SQLite."""
        self.postgres, self.database = server, f"deixis_everything_{name}".replace("-", "_")
        url = {"DATABASE_URL": urlsplit(server)._replace(path=self.database).geturl()} if server else {}
        super().__init__(folder / name, **url)

    def create(self) -> None:
        self.remove()
        self.home.mkdir(parents=True)
        self._administer(f"CREATE DATABASE {self.database}")

    def remove(self) -> None:
        shutil.rmtree(self.home, ignore_errors=True)
        self._administer(f"DROP DATABASE IF EXISTS {self.database}")

    def time(self, name: str, target: float | None, arguments: Sequence[object]) -> Timing:
        """A Python process, from its start to its end."""
        command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
        with tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen(
                command, env=self.environment, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode, seconds = status, time.perf_counter() - start
            errors.seek(0)
            problem = (errors.read().strip() or f"status {status}").splitlines()[-1] if status else ""
        return Timing(name, target, seconds, usage.ru_maxrss / 1024, problem=problem)

    def restart(self, target: float) -> Timing:
        """From `deixis serve` until a page has been answered."""
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        self.server = subprocess.Popen(
            self.command("serve", "--port", self.port), env=self.environment, stdout=quiet, stderr=quiet
        )
        timing = Timing("deixis serve, until it answers", target, problem="It never answered.")
        while timing.problem and self.server.poll() is None and time.perf_counter() - start < 60:
            try:
                urlopen(f"{self.url}/login/").close()
            except URLError:
                time.sleep(0.02)
            else:
                timing.seconds, timing.problem = time.perf_counter() - start, ""
                timing.megabytes = peak_megabytes(self.server.pid)
        self.stop()
        return timing

    def _administer(self, statement: str) -> None:
        if self.postgres:
            with closing(psycopg2.connect(self.postgres)) as connection:
                connection.autocommit = True
                connection.cursor().execute(statement)


def peak_megabytes(process: int | str = "self") -> float:
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
