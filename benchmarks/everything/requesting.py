"""Making requests through the whole of Django, without the network. What they write is rolled back."""

import re
import statistics
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import get_commands
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLPattern, get_resolver, resolve
from rest_framework.test import APIClient

from annotation import invitations, sample
from annotation.models import Corpus, Recording
from benchmarks.everything import steps
from benchmarks.everything.calls import API, QUICK, READING, UNTIMED, WRITING, Call
from benchmarks.everything.furnishing import LEAD, PASSWORD, main_corpus, signed_in
from benchmarks.everything.store import Timing, peak_megabytes
from dashboard.accounts import tokens
from dashboard.accounts.links import password_path
from dashboard.models import Study
from tests.senses import tone, wav
from worker import training, uploads
from worker.kinds import all_kinds
from worker.models import ReplySet, Run

_CORPUS = re.compile(r"(?<=corpora/)<int:\w+>")
_REPEATS, _ENOUGH = 3, 0.6  # after the first; seconds


def time_all(output: str, only: str = "") -> None:
    with furnished() as ids:
        client = signed_in()
        client.get("/")
        calls, unknown = every_call(ids)
        timings = [_time(client, call, ids) for call in calls if re.search(only, name_of(call))]
    commands = [name for name, app in get_commands().items() if app == "dashboard"]
    unknown += steps.untimed(commands, all_kinds())
    timings += [Timing(name, problem="This benchmark does not know it.") for name in unknown]
    Path(output).write_bytes(msgspec.json.encode(timings))


@contextmanager
def furnished() -> Iterator[dict[str, Any]]:
    """What the addresses name: mostly the latest rows, which are the slowest to come upon by scanning."""
    corpus, small = main_corpus(), Corpus.objects.get(name=sample.NAME)
    lead, colleague = User.objects.get(username=LEAD), User.objects.get(username="colleague")
    labels = corpus.annotators.get(user=lead).labels.order_by("mention")
    mention, recording = labels.reverse()[0].mention, Recording.objects.latest("pk")
    sound = ContentFile(Path(default_storage.path(recording.file)).read_bytes())
    with _undone():
        invitation, secret = invitations.invite(lead, corpus, "viewer")
        upload, spare_upload = (uploads.receive(lead, [_file("FILE")]) for _ in range(2))
        rows = {
            **{"corpus": corpus, "sample": small, "mention": mention, "conversation": mention.conversation},
            **{"user": colleague, "invitation": invitation, "upload": upload, "spare_upload": spare_upload},
            **{"recording": recording, "spoken": recording.conversation.utterances.get()},
            "annotator": corpus.annotators.get(user=lead),
            "batch": corpus.batches.earliest("pk"),
            "token": tokens.issue(lead, "Spare")[0],
            "job": training.request(lead, corpus, "baseline", {}).queue(),
            "model": corpus.runs.filter(family="conversation").earliest("pk"),
            "classifier": corpus.runs.filter(family="classifier").earliest("pk"),
            "spare": small.runs.first() or Run(pk=0),
            "predictions": corpus.prediction_sets.filter(purpose="applied").earliest("pk"),
            "report": small.paper_reports.earliest("pk"),
            "replies": ReplySet.objects.filter(blind=False).earliest("pk"),
            **{"study": Study.objects.get(name="Open"), "judged": Study.objects.get(name="Judged")},
        }
        yield {name: row.pk for name, row in rows.items()} | {
            **{"invitation_secret": secret, "password": PASSWORD, "password_link": password_path(colleague)},
            "last": corpus.conversation_count // 50 or 1,
        }
        uploads.discard(upload)
    if not default_storage.exists(recording.file):  # deleting a file is not rolled back
        default_storage.save(recording.file, sound)


def every_call(ids: dict[str, Any]) -> tuple[list[Call], list[str]]:
    """The listed calls and those that need no listing; and the routes that are still without one."""
    listed = {(call.method, _view_of(call, ids)) for call in (*READING, *WRITING)}
    found, unknown = [], []
    for route, pattern in _routes(get_resolver().url_patterns, "/"):
        view: Any = pattern.callback
        if hasattr(view, "cls"):
            allowed = getattr(view, "actions", None) or filter(set(dir(view.cls)).__contains__, _METHODS)
            missing = [m.upper() for m in allowed if m in _METHODS and (m.upper(), view) not in listed]
        else:  # a page does not say which methods it takes
            missing = [] if any(view is other for _, other in listed) or pattern.name in UNTIMED else ["GET"]
        address = _CORPUS.sub("{corpus}", route).replace("^", "").replace("$", "")
        for method in missing:
            if method == "GET" and "<" not in address:
                found.append(Call(method, address, None, QUICK))
            else:
                unknown.append(f"{method} {address}")
    return [*found, *READING, *WRITING], unknown


def ask(client: APIClient, call: Call, ids: dict[str, Any]) -> tuple[float, int, str]:
    """Seconds, queries, and what went wrong. Of a download, the beginning is read."""
    address, body = call.address.format(**ids), _filled(call.body, ids)
    form = not address.startswith(API) or "files" in (body or ())
    options = {} if body is None else {"data": body, "format": "multipart" if form else "json"}
    connection.queries_log.clear()
    with _undone(), CaptureQueriesContext(connection) as queries:
        start = time.perf_counter()
        response = getattr(client, call.method.lower())(address, **options)
        if response.streaming:
            next((part for part in response.streaming_content if len(part) > 1000), None)
        seconds, count = time.perf_counter() - start, len(queries)
    return seconds, count, f"It answered {response.status_code}." * (response.status_code >= 400)


def name_of(call: Call) -> str:
    return f"{call.method} {call.address}".rstrip("?")


_METHODS = ("get", "post", "put", "patch", "delete")


def _time(client: APIClient, call: Call, ids: dict[str, Any]) -> Timing:
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts afresh
    before, times = peak_megabytes(), list[float]()
    while not times or (call.target and len(times) <= _REPEATS and sum(times[1:]) < _ENOUGH):
        seconds, queries, problem = ask(client if call.method == "GET" else signed_in(call.user), call, ids)
        times.append(seconds)
    usual = statistics.median(times[1:] or times)
    return Timing(name_of(call), call.target, usual, peak_megabytes() - before, queries, times[0], problem)


@contextmanager
def _undone() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _routes(patterns: Iterable[Any], prefix: str) -> Iterator[tuple[str, URLPattern]]:
    for pattern in patterns:
        if isinstance(pattern, URLPattern):
            yield prefix + str(pattern.pattern), pattern
        else:
            yield from _routes(pattern.url_patterns, prefix + str(pattern.pattern))


def _view_of(call: Call, ids: dict[str, Any]) -> Any:
    return resolve(call.address.format(**ids).partition("?")[0]).func


def _filled(body: Any, ids: dict[str, Any]) -> Any:
    if isinstance(body, dict):
        return {key: _file(value) if key == "files" else _filled(value, ids) for key, value in body.items()}
    if isinstance(body, list):
        return [_filled(value, ids) for value in body]
    return body.format(**ids) if isinstance(body, str) else body


def _file(kind: str) -> SimpleUploadedFile:
    if kind == "AUDIO":
        return SimpleUploadedFile("recording.wav", wav(tone(200, seconds=5)))
    return SimpleUploadedFile("talk.jsonl", sample.FILE.read_bytes())
