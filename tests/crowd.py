"""Many annotators at once against a real server, while an import runs."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from uuid import uuid4

import requests

from modeling.dialogue import SENSES

_ENROL = """
import json
from django.contrib.auth.models import User
from annotation.models import Membership
from dashboard.accounts.tokens import issue
users = [User.objects.create_user(f"annotator{{n}}") for n in range({count})]
Membership.objects.bulk_create(Membership(corpus_id={corpus}, user=u, role="annotator") for u in users)
print(json.dumps([issue(user, "crowd")[1] for user in users]))
"""


@dataclass
class Outcome:
    given: dict = field(default_factory=dict)  # key -> (mention, label)
    stored: list = field(default_factory=list)  # (key, (mention, label)), as read back
    errors: list = field(default_factory=list)
    seconds: list = field(default_factory=list)  # of each save

    @property
    def lost(self):
        return len(self.given.items() - set(self.stored))


def session(token):
    http = requests.Session()
    http.trust_env = False
    http.headers["Authorization"] = f"Bearer {token}"
    return http


def label_during_import(site, corpus, import_arguments, people=20, pause=0.5):
    """Each gives a label every `pause` seconds and never retries, from before the import until after it."""
    enrolled = site.run("shell", "--no-imports", "-c", _ENROL.format(count=people, corpus=corpus))
    assert enrolled.returncode == 0, enrolled.stderr
    api, outcome = f"{site.url}/api/v1/corpora/{corpus}/", Outcome()

    def work(token):
        http = session(token)

        def post(path, body):
            response = http.post(api + path, json=body, timeout=120)
            if not response.ok:
                outcome.errors.append(response.status_code)
            return response.json() if response.ok else {"queue": []}

        while importer.poll() is None:
            for mention in post("queue/", {"count": 5})["queue"]:
                key, label = str(uuid4()), SENSES[mention % 3]
                outcome.given[key] = (mention, label)
                began = time.perf_counter()
                post("labels/", {"labels": [{"mention": mention, "label": label, "key": key}]})
                outcome.seconds.append(time.perf_counter() - began)
                time.sleep(pause)
            time.sleep(pause / 5)
        address = api + "labels/?page_size=1000"
        while address:
            page = http.get(address, timeout=120).json()
            outcome.stored.extend((row["key"], (row["mention"], row["label"])) for row in page["results"])
            address = page["next"]

    command, quiet = site.command("import", *import_arguments), subprocess.DEVNULL
    importer = subprocess.Popen(command, env=site.environment, stdout=quiet, stderr=quiet)
    with importer, ThreadPoolExecutor(people) as pool:
        list(pool.map(work, json.loads(enrolled.stdout)))
    assert importer.returncode == 0
    return outcome
