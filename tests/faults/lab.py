"""A web server and workers to break, an annotator who never stops, and what must hold afterwards."""

import re
import sqlite3
import subprocess
import sys
import threading
import uuid
from contextlib import closing, contextmanager, suppress

import psutil
import psycopg2
import requests

from tests.api import Api
from tests.installation import ROOT, Installation, wait_for

DEAD_AFTER = 3


class Lab(Installation):
    def __init__(self, home, **environment):
        quick = {"DEIXIS_HEARTBEAT_SECONDS": "0.2", "DEIXIS_DEAD_AFTER_SECONDS": str(DEAD_AFTER)}
        site = {"DJANGO_SETTINGS_MODULE": "tests.faults.site.settings", "PYTHONPATH": str(ROOT)}
        super().__init__(home, **quick, **site, **environment)
        self.workers, self.acknowledged = [], set()

    def command(self, *arguments):
        alone = ["--no-worker"] if arguments[0] == "serve" else []
        return [sys.executable, "-m", "django", *map(str, arguments), *alone]

    def __enter__(self):
        self.api = Api(self.url, self.json("token", "owner1", "--admin")["token"])
        self.json("sample")
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop_workers()
        self.stop()

    def add_worker(self, *options, **environment):
        command = self.command("worker", *options)
        self.workers.append(subprocess.Popen(command, env=self.environment | environment))
        return psutil.Process(self.workers[-1].pid)

    def stop_workers(self):
        for worker in self.workers:
            worker.terminate()
        while self.workers:
            self.workers.pop().wait(30)

    def sql(self, query):
        url = self.environment.get("DATABASE_URL")
        database = psycopg2.connect(url) if url else sqlite3.connect(self.home / "deixis.sqlite3", timeout=30)
        with closing(database), closing(database.cursor()) as cursor:
            cursor.execute(query)
            return cursor.fetchall()

    def process_of(self, job, other_than=None):
        """The process of a gated job, once it has reached its gate."""

        def pid(now):
            found = re.match(r"process (\d+)", now["message"])
            return found and int(found[1]) != (other_than and other_than.pid) and int(found[1])

        return psutil.Process(pid(self.api.until(job, pid)))

    def freeze(self, *processes):
        """Between their writes: SQLite has one lock, and no one could write while a frozen process had it."""
        if "DATABASE_URL" in self.environment:
            return [process.suspend() for process in processes]
        with closing(sqlite3.connect(self.home / "deixis.sqlite3", timeout=30)) as database:
            database.execute("BEGIN IMMEDIATE")
            return [process.suspend() for process in processes]

    @contextmanager
    def labelling(self):
        done = threading.Event()

        def label():
            while not done.wait(0.1):
                with suppress(requests.RequestException):
                    self.label()

        annotator = threading.Thread(target=label)
        annotator.start()
        try:
            yield
        finally:
            done.set()
            annotator.join()

    def label(self):
        label = {"mention": 1 + len(self.acknowledged) % 300, "label": "plural", "key": str(uuid.uuid4())}
        saved = self.api.ask("POST", "corpora/1/labels/", json={"labels": [label]}).ok
        if saved:
            self.acknowledged.add(label["key"])
        return saved

    def check(self):
        """No label lost, no job stuck or finished twice, and nothing half-written left."""
        wait_for(self.label)
        assert self.acknowledged <= {
            each["key"] for each in self.api.all("corpora/1/labels/?annotator=owner1")
        }
        wait_for(lambda: not self.sql("SELECT id FROM worker_job WHERE NOT tidied"))
        won = self.sql("SELECT id, attempt FROM worker_job WHERE state = 'succeeded' AND kind = 'gated'")
        results = {f"{job}/{attempt}" for job, attempt in won}
        assert {name for (name,) in self.sql("SELECT name FROM auth_group")} == results
        gated = self.home / "files" / "gated"
        wait_for(lambda: {str(path.relative_to(gated)) for path in gated.glob("*/*")} == results)
        wait_for(lambda: not list(self.home.glob("work/*")))
