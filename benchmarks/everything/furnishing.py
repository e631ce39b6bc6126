"""Giving an imported corpus a team, its labels, and whatever else pages show. Runs in the store."""

import random
import threading
from dataclasses import replace
from datetime import timedelta
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from rest_framework.test import APIClient

from annotation import adjudication, publishers, sample
from annotation.labelling import Judgement, save_labels
from annotation.models import Corpus, Label, Membership
from benchmarks.everything.corpus import mostly
from dashboard.retraining import retrain_if_due
from tests.jobs import run_queued
from tests.senses import tone, wav

MAIN, LEAD, PASSWORD = "main", "lead", "only for timing"


def main_corpus() -> Corpus:
    return Corpus.objects.get(name=MAIN)


def signed_in(name: str = LEAD) -> APIClient:
    client = APIClient(SERVER_NAME="localhost", raise_request_exception=False)
    client.force_login(User.objects.get_or_create(username=name)[0])
    return client


def label(*names: str) -> None:
    """Accounts label what the source has and they have not, and the lead decides a few disputes."""
    corpus, pick = main_corpus(), random.Random(0)
    given = Label.objects.filter(annotator__corpus=corpus, annotator__name="source").order_by("mention")
    for name in (LEAD, "colleague", *names):
        user, _ = User.objects.get_or_create(username=name, is_superuser=name == LEAD)
        Membership.objects.get_or_create(corpus=corpus, user=user, role="adjudicator")
        done = set(Label.objects.filter(annotator__user=user).values_list("mention", flat=True))
        rows = [row for row in given.values_list("mention", "sense") if row[0] not in done]
        start, pace = timezone.now() - timedelta(days=30), timedelta(seconds=5)
        judgements = [
            Judgement(mention, mostly(sense, pick), unsure=pick.random() < 0.02, time=start + number * pace)
            for number, (mention, sense) in enumerate(rows)
        ]
        for first in range(0, len(judgements), 1000):
            save_labels(user, corpus, judgements[first : first + 1000])
    lead, disputed = User.objects.get(username=LEAD), adjudication.cases(None, corpus)
    lead.set_password(PASSWORD)
    lead.save()
    ids = list(disputed.values_list("pk", flat=True))
    save_labels(lead, corpus, [Judgement(pk, "generic", adjudication=True) for pk in ids[::10]])
    adjudication.refer(None, corpus, ids[1::20], "To be looked at again.")


def record(folder: str) -> None:
    path = Path(folder, "recording.wav")
    path.write_bytes(wav(tone(200, seconds=20)))
    turn = '{"speaker": "A", "text": "can you hear me", "start_time": 1, "end_time": 3}'
    Path(folder, "spoken.jsonl").write_text(f'{{"id": "recording", "turns": [{turn}]}}')
    call_command("import", Path(folder, "spoken.jsonl"), corpus=MAIN)
    call_command("audio", MAIN, path)


def generate() -> None:
    address = f"corpora/{main_corpus().pk}"
    _post(f"{address}/reply-reports/", {"contexts": 10})
    for name, rater in ("Open", LEAD), ("Judged", "colleague"):
        _post(f"{address}/studies/", {"name": name, "raters": [rater], "contexts": 8, "role_contexts": 2})
    _work()


def retrain() -> None:
    retrain_if_due(main_corpus())
    _work()


def upload() -> None:
    with sample.FILE.open("rb") as file:
        _post("corpora/", {"name": "uploaded", "files": [file]}, "multipart")
    _work()


def fetch() -> None:
    """From a server on this machine, which stands in for the publisher."""
    handler = partial(SimpleHTTPRequestHandler, directory=str(sample.FILE.parent))
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{sample.FILE.name}"
        publishers.PUBLISHERS["ami"] = replace(publishers.PUBLISHERS["ami"], url=url, format="")
        call_command("fetch", "ami", corpus="fetched")


def vacuum() -> None:
    """What PostgreSQL's autovacuum does within a minute, unless it is turned off."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def _post(address: str, body: dict[str, Any], format: str = "json") -> None:
    response = signed_in().post(f"/api/v1/{address}", body, format=format)
    assert response.status_code < 300, response.content


def _work() -> None:
    for job in run_queued():
        assert job.state == "succeeded", job.error
