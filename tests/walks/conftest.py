"""The latest stored installation, restored into the test database, and requests that leave it as it was."""

import json
import re
import shutil
from contextlib import contextmanager

import pytest
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client, override_settings
from django.urls import reverse
from django.utils.http import urlencode

from annotation import invitations, predictions
from annotation.models import Corpus
from dashboard.backup.archive import restore
from dashboard.models import Study, Token
from dashboard.reviews import questions
from tests import stored
from tests.senses import tone, wav
from tests.walks.routes import ACCOUNTS, MEANS, PASSWORD, PK, served
from worker import reply_sets, training
from worker.models import Upload


def things_in(corpus):
    owner, study = User.objects.get(username="owner"), Study.objects.get()
    talk, run = corpus.conversations.earliest("pk"), corpus.runs.get(model="r-lda-conv")
    invitation, secret = invitations.invite(owner, corpus, "viewer", stored.MARKUP)
    rows = {
        "annotator_id": corpus.annotators.get(user=owner),
        "baseline": corpus.runs.get(model="baseline"),
        "batch_pk": corpus.batches.earliest("pk"),
        "classifier": corpus.runs.get(model="svm"),
        "conversation conversation_pk": talk,
        "corpus_id": corpus,
        "invitation_id": invitation,
        "job_id": training.request(owner, corpus, "baseline", {}).queue(),
        "mention_id": talk.mentions.earliest("pk"),
        "paper": corpus.paper_reports.get(),
        "prediction_set set_pk": predictions.applied_sets(corpus).get(),
        "recording recording_pk": talk.recording,
        "report report_pk": reply_sets.reports_of(corpus).get(),
        "run run_id run_pk": run,
        "study study_pk": study,
        "token_id": Token.objects.get(),
        "upload": Upload.objects.get(),
        "user_id": User.objects.get(username="viewer"),
        "utterance": talk.utterances.earliest("position"),
    }
    return {name: row.pk for names, row in rows.items() for name in names.split()} | {
        **{"corpus_name": corpus.name, "key": talk.key, "secret": secret, "token": "guessed"},
        **{"kind": "jsonl", "name": "svm", "number": 1, "username": "viewer", "wav": wav(tone(100))},
        "choice": questions.ask(study.raters.get(), [1])[0].choices[0],
    }


class Site:
    def __init__(self, files):
        self.files, self.spare = files, shutil.copytree(files, files.with_name("spare"))
        self.patterns = {name: pattern for name, pattern, _ in served()}
        self.sessions = {"stranger": ""}
        for user in User.objects.filter(username__in=ACCOUNTS):
            user.set_password(PASSWORD)
            user.save()
            (client := Client()).force_login(user, "django.contrib.auth.backends.ModelBackend")
            self.sessions[user.username] = client.session.session_key
        self.known = things_in(Corpus.objects.get(pk=1))
        self.client = Client(raise_request_exception=False)

    def parts(self, route):
        """The values in the route's address."""
        pattern = self.patterns[route].removeprefix("api/v1/")
        means = {"pk": PK.get(pattern.partition("/")[0])} | MEANS.get(route, {})
        return {name: self.known[means.get(name, name)] for name in re.findall(r"(\w+)>", pattern)}

    def filled(self, value):
        if isinstance(value, dict):
            return {key: self.filled(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.filled(each) for each in value]
        if isinstance(value, str) and value.startswith("{"):
            return self.known.get(value[1:-1]) or value.format(**self.known)
        return value

    def address(self, route, query=None, **parts):
        path = reverse(route, kwargs=self.parts(route) | parts)
        return f"{path}?{urlencode(self.filled(query), doseq=True)}" if query else path

    def ask(self, person, method, route, ask, **parts):
        body = self.filled(ask.body)
        for name, file in ask.files.items():
            body[name] = SimpleUploadedFile(*self.filled(file))
        form = method == "POST" and (ask.files or not route.startswith("api:"))
        options = {"data": body} if form else {"data": json.dumps(body), "content_type": "application/json"}
        return self.send(person, method, self.address(route, ask.query, **parts), **options)

    def send(self, person, method, address, **options):
        """The response, with its `body`, and with `wrote`: the statements that changed a row."""
        self.client.cookies.clear()
        self.client.cookies["sessionid"] = self.sessions[person]
        with self._undone() as wrote:
            response = getattr(self.client, method.lower())(address, **({} if method == "GET" else options))
            response.body = response.getvalue()
        response.wrote = wrote
        response.cause = response.exc_info and repr(response.exc_info[1])
        return response

    @contextmanager
    def _undone(self):
        wrote = []

        def note(execute, sql, values, many, context):
            result, verb = execute(sql, values, many, context), sql.split(maxsplit=1)[0]
            if verb == "INSERT" or (verb in ("UPDATE", "DELETE") and context["cursor"].rowcount):
                wrote.append(sql.strip()[:60])
            return result

        with transaction.atomic(), connection.execute_wrapper(note):
            yield wrote
            transaction.set_rollback(True)
        if any(sql.startswith("DELETE") for sql in wrote):
            shutil.copytree(self.spare, self.files, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def restored(django_db_setup, django_db_blocker, tmp_path_factory):
    home = tmp_path_factory.mktemp("walk")
    with override_settings(DEIXIS_HOME=home, MEDIA_ROOT=home / "files"):
        try:
            with django_db_blocker.unblock():
                restore(stored.ALL[-1])
                site = Site(home / "files")
            yield site
        finally:
            with django_db_blocker.unblock():
                call_command("flush", interactive=False)
                ContentType.objects.clear_cache()


@pytest.fixture
def site(restored, db):
    return restored
