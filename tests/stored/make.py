"""`python -m tests.stored.make` writes tests/stored/VERSION.zip: the backup of a small installation with
one of everything, and markup wherever a person can type. Make one for each release and keep them all."""

import json
import os
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import django

from tests.stored import DIALOGUE, ENCODER, FOLDER, HUB, MARKUP, PROMISED, ROLES

TINY = {"epochs": 2, "embedding_size": 8, "hidden_size": 8, "topics": 2, "encoder": ""}


def marked_sample():
    from annotation import sample

    for number, line in enumerate(sample.FILE.read_text(encoding="utf-8").splitlines()):
        talk = json.loads(line)
        talk |= {"id": talk["id"] + MARKUP, "group": f"{number // 2}{MARKUP}"}
        opener = talk["turns"][0]["speaker"]
        for second, turn in enumerate(talk["turns"]):
            turn["role"] = "poster" if turn["speaker"] == opener else f"helper{MARKUP}"
            turn["speaker"] += MARKUP
            turn["text"] += f" </script>{MARKUP}" * (second % 3 == 0)
            turn |= {"act": f"{second % 2}{MARKUP}", "addressee": MARKUP}
            turn |= {"start_time": second / 2, "end_time": second / 2 + 0.4}
            for label in turn.get("labels", []):
                label |= {"annotator": label["annotator"] + MARKUP, "note": MARKUP}
        yield talk
    yield {"id": MARKUP, "turns": []}  # for the report of what was skipped


def make_encoder():
    """With random weights, and laid out as if it had been downloaded."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    repository, commit = Path(HUB, f"models--{ENCODER.replace('/', '--')}"), "0" * 40
    (repository / "refs").mkdir(parents=True)
    (repository / "refs" / "main").write_text(commit)
    folder = repository / "snapshots" / commit
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "you", "your", "can", "if", "the", "?"]
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 1, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)


class Person:
    def __init__(self, name, **flags):
        from django.contrib.auth.models import User
        from django.test import Client

        self.client = Client(headers={"Host": "localhost"})
        self.client.force_login(
            User.objects.create_user(name, **flags), "django.contrib.auth.backends.ModelBackend"
        )

    def __call__(self, method, path, files=(), **body):
        """The answer or, if that is a job, its result."""
        from django.core.files.uploadedfile import SimpleUploadedFile

        from tests.jobs import run_queued

        send, address = getattr(self.client, method), f"/api/v1/{path}"
        if files:
            answer = send(address, body | {"files": [SimpleUploadedFile(*file) for file in files]})
        else:
            answer = send(address, body, content_type="application/json")
        assert answer.status_code < 300, (path, answer.text)
        jobs = run_queued()
        assert all(job.state == "succeeded" for job in jobs), [job.error + job.log for job in jobs]
        return jobs[0].result if answer.status_code == 202 else answer.content and answer.json()


def fill():
    from django.conf import settings

    from annotation.models import Mention
    from modeling.models import all_models
    from modeling.settings import parameters
    from tests.senses import tone, wav
    from worker.models import Job

    people = {name: Person(name) for name in (*ROLES, "outsider")}
    Person("administrator", is_superuser=True)
    owner, talks = people["owner"], list(marked_sample())
    file = (f"{MARKUP[2:]}.jsonl", "\n".join(map(json.dumps, talks)).encode())
    owner("post", "corpora/", [file], name=f"Sample {MARKUP}")
    owner("post", "uploads/", [(file[0], json.dumps(talks[0]).encode())])
    people["outsider"]("post", "corpora/", [("own.jsonl", json.dumps(talks[0]).encode())], name="Elsewhere")

    for role in ROLES[:-1]:
        owner("put", f"corpora/1/members/{role}/", role=role)
    owner("post", "corpora/1/invitations/", role="viewer", note=MARKUP)
    owner("put", "corpora/1/guidelines/", guidelines=f"# {MARKUP}\n\n{MARKUP}")
    owner("post", "tokens/", name=MARKUP)
    mentions = list(Mention.objects.filter(corpus=1).order_by("pk").values_list("pk", flat=True)[:8])
    for name, sense in (("annotator", "singular"), ("owner", "plural")):
        labels = [{"mention": pk, "label": sense, "note": MARKUP} for pk in mentions]
        people[name]("post", "corpora/1/labels/", labels=labels)
    decision = {"mention": mentions[0], "label": "singular", "note": MARKUP, "adjudication": True}
    people["adjudicator"]("post", "corpora/1/labels/", labels=[decision])
    owner("post", "corpora/1/adjudication/", mentions=mentions[1:2], reason=MARKUP)
    sound = [(f"{MARKUP[2:]}.wav", wav(tone(150, 2)))]
    owner("post", "corpora/1/recordings/", sound, conversation=talks[0]["id"])

    make_encoder()
    settings.DEIXIS_ENCODERS = [ENCODER]
    runs = {}
    for name, model in all_models().items():
        tiny = {key: value for key, value in TINY.items() if key in parameters(model.settings)}
        asked = {"settings": tiny if model.family == "conversation" else {}, "name": f"{name} {MARKUP}"}
        runs[name] = owner("post", "runs/", corpus=1, model=name, **asked)["run"]
    owner("post", f"runs/{runs['r-conv']}/evaluate/", split="dev")
    owner("post", "corpora/1/predictions/", run=runs["svm"])
    owner("post", "corpora/1/reports/")
    pair = [runs["baseline"], runs["r-lda-conv"]]
    owner("post", "corpora/1/reply-reports/", runs=pair, contexts=4, classifier=runs["svm"])
    asked = {"runs": pair, "raters": ["annotator"], "contexts": 2, "role_contexts": 1}
    study = owner("post", "corpora/1/studies/", name=MARKUP, **asked)["id"]
    for question in people["annotator"]("get", f"corpora/1/studies/{study}/questions/")["results"][:-1]:
        address = f"corpora/1/studies/{study}/questions/{question['number']}/"
        people["annotator"]("put", address, choice=question["choices"][0])
    Job.objects.update(worker="")  # the name of this machine

    classifiers = [runs[name] for name, model in all_models().items() if model.family == "classifier"]
    return {
        "export": owner.client.get("/api/v1/corpora/1/export/").getvalue().decode(),
        "predictions": {run: owner("post", f"runs/{run}/predict/", text=DIALOGUE) for run in classifiers},
    }


def main():
    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    sys.path.insert(0, str(FOLDER.parents[1]))
    django.setup()
    from django.conf import settings
    from django.contrib.sessions.models import Session
    from django.db import connection

    from dashboard import installation
    from dashboard.backup.archive import back_up

    os.chdir(settings.DEIXIS_HOME)
    os.environ.update(HF_HUB_CACHE=str(settings.DEIXIS_HOME / HUB), HF_HUB_OFFLINE="1")
    installation.migrate(settings.DEIXIS_HOME)
    promised = fill()
    Session.objects.all().delete()
    connection.cursor().execute("VACUUM")
    back_up(plain := settings.DEIXIS_HOME / "backup.zip")
    target = FOLDER / f"{version('deixis')}.zip"
    with zipfile.ZipFile(plain) as backup, zipfile.ZipFile(target, "w", zipfile.ZIP_LZMA) as small:
        for name in backup.namelist():
            small.writestr(name, backup.read(name))
        small.writestr(PROMISED, json.dumps(promised))
    print(f"Wrote {target} ({target.stat().st_size // 1000} kB).")


if __name__ == "__main__":
    main()
