"""Every route: who may use each of its methods, and a request that works on the stored installation.

In a request, "{name}" stands for that value of `known` in conftest.py, which also fills in the address.
"""

from dataclasses import dataclass, field

from django.urls import get_resolver

from tests.stored import DIALOGUE

# The outsider owns another corpus. The annotator is the one rater of the study.
ADMIN = {"administrator"}
OWNERS = ADMIN | {"owner"}
DECIDERS = OWNERS | {"adjudicator"}
LABELLERS = DECIDERS | {"annotator"}
SIGHTED = DECIDERS | {"viewer"}
MEMBERS = SIGHTED | LABELLERS
ACCOUNTS = MEMBERS | {"outsider"}
ANYONE = ACCOUNTS | {"stranger"}
RATER, HOLDER, NOBODY = {"annotator"}, {"owner"}, set()

TALK = {"files": ("talk.jsonl", b'{"turns": [{"speaker": "A", "text": "can you?"}]}')}
SOUND = {"files": ("talk.wav", "{wav}")}
PASSWORD = "kettle handle steam"


@dataclass
class Ask:
    who: set
    body: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    refusal: bool = False  # even those who may ask are told no, but for another reason than their role


def get(who, **query):
    return {"GET": Ask(who, query=query)}


def post(who, query=None, files=None, refusal=False, **body):
    return {"POST": Ask(who, body, query or {}, files or {}, refusal)}


def put(who, **body):
    return {"PUT": Ask(who, body)}


def patch(who, **body):
    return {"PATCH": Ask(who, body)}


def delete(who, **query):
    return {"DELETE": Ask(who, query=query)}


PAIR = {"runs": "{baseline},{run}"}
CELL = {"a": "owner", "row": "plural", "b": "annotator", "column": "singular"}
STUDY = {"name": "New", "runs": ["{run}"], "raters": ["viewer"], "contexts": 1, "role_contexts": 1}
REPLY = {
    "context": DIALOGUE,
    "cut": 1,
    "seed": 1,
    "decoding": {},
    "added": [{"role": "poster", "text": "hi"}],
}
TRAIN = {"corpus": 1, "seed": 1, "name": "New", "settings": {"epochs": 1, "encoder": ""}, "preset": ""}
LABEL = {"mention": "{mention_id}", "label": "generic", "note": "", "time": "2026-01-01T00:00:00Z"}

API = {
    "action-items": get(SIGHTED),
    "adjudication": get(DECIDERS) | post(DECIDERS, mentions=["{mention_id}"], reason="Why?"),
    "agreement": get(SIGHTED),
    "agreement-cell": get(SIGHTED, **CELL),
    "clip": get(MEMBERS),
    "compare": get(SIGHTED, **PAIR),
    "compare-evaluate": post(OWNERS, PAIR, refusal=True),
    "compare-train": post(OWNERS, PAIR, refusal=True),
    "conversation": get(MEMBERS),
    "conversations": get(MEMBERS),
    "corpora": get(ACCOUNTS) | post(ACCOUNTS, files=TALK, name="New", format=""),
    "corpus": get(MEMBERS) | delete(OWNERS, confirm="{corpus_name}"),
    "experiments": post(OWNERS, **TRAIN, models=["baseline"], seeds=2, grid={"hidden_size": [8, 16]}),
    "export": get(MEMBERS),
    "generate": post(SIGHTED, role="poster", count=1, **REPLY),
    "guidelines": get(MEMBERS) | put(OWNERS, guidelines="Read it twice."),
    "imports": get(SIGHTED) | post(OWNERS, files=TALK),
    "invitation": delete(OWNERS),
    "invitations": get(OWNERS) | post(OWNERS, role="viewer", note=""),
    "items": get(LABELLERS, mention="{mention_id}"),
    "job-cancel": post(OWNERS),
    "job-detail": get(SIGHTED),
    "job-list": get(ACCOUNTS),
    "join": post(ACCOUNTS, refusal=True, secret="{secret}"),
    "labels": get(MEMBERS) | post(LABELLERS, labels=[LABEL]),
    "me": get(ACCOUNTS),
    "member": put(OWNERS, role="annotator") | delete(OWNERS),
    "members": get(OWNERS),
    "mentions": get(MEMBERS),
    "model": get(ACCOUNTS),
    "models": get(ACCOUNTS),
    "paper-report": get(SIGHTED),
    "paper-reports": get(SIGHTED) | post(OWNERS),
    "passages": get(LABELLERS, conversation="{conversation}"),
    "password": post(ACCOUNTS, current=PASSWORD, password=f"new {PASSWORD}"),
    "plan": get(OWNERS) | patch(OWNERS, people=2, words="can", sample=50, reference="owner", act=""),
    "predict": post(SIGHTED, text=DIALOGUE),
    "prediction-set": delete(OWNERS),
    "prediction-sets": get(SIGHTED) | post(OWNERS, run="{classifier}"),
    "progress": get(MEMBERS),
    "publishers": get(ACCOUNTS) | post(ACCOUNTS, publisher="ami", name="New"),
    "queue": get(LABELLERS) | post(LABELLERS, count=2, have=[1], skip=[1]),
    "queue-leave": post(LABELLERS, keep=[1]),
    "queue-revisit": post(LABELLERS),
    "ranking-examples": get(SIGHTED),
    "recheck": get(SIGHTED) | post(DECIDERS, min_confidence=0),
    "recording": delete(OWNERS),
    "recordings": get(MEMBERS) | post(OWNERS, files=SOUND, conversation="{key}"),
    "reply-grid": post(SIGHTED, runs=["{run}"], **REPLY),
    "reply-report": get(SIGHTED) | delete(OWNERS),
    "reply-reports": get(SIGHTED) | post(OWNERS, runs=["{run}"], contexts=2, classifier="{classifier}"),
    "report-replies": get(SIGHTED),
    "role-words": get(MEMBERS),
    "run-detail": get(SIGHTED) | patch(OWNERS, name="New", starred=True) | delete(OWNERS),
    "run-download": get(SIGHTED),
    "run-evaluate": post(OWNERS, split="dev", corpus=1),
    "run-evaluations": get(SIGHTED),
    "run-list": get(ACCOUNTS) | post(OWNERS, **TRAIN, model="baseline"),
    "run-rerun": post(OWNERS, seed=1),
    "sample": post(ACCOUNTS),
    "schema": get(ACCOUNTS),
    "splits": get(MEMBERS) | put(OWNERS, by="conversation", seed=1, dev=0.2, test=0.2),
    "studies": get(MEMBERS) | post(OWNERS, **STUDY),
    "study": get(MEMBERS) | delete(OWNERS),
    "study-close": post(OWNERS),
    "study-hand-in": post(RATER, refusal=True),
    "study-question": put(RATER, choice="{choice}"),
    "study-questions": get(RATER),
    "study-raters": post(OWNERS, raters=["viewer"]),
    "study-results": get(SIGHTED),
    "surprise": get(SIGHTED),
    "test-conversations": get(SIGHTED),
    "token-detail": delete(HOLDER),
    "token-list": get(ACCOUNTS) | post(ACCOUNTS, name="New"),
    "topics": get(SIGHTED),
    "upload": post(HOLDER, format="", columns={"text": "Message"}) | delete(HOLDER),
    "uploads": post(ACCOUNTS, files=TALK),
    "user-detail": get(ADMIN) | patch(ADMIN, administrator=True),
    "user-list": get(ADMIN) | post(ADMIN, username="new"),
    "user-password-link": post(ADMIN),
    "utterances": get(MEMBERS),
    "workers": get(ACCOUNTS),
}

PAGES = {
    "account": get(ACCOUNTS) | post(ACCOUNTS, name="New"),
    "action-items": get(SIGHTED),
    "adjudicate": get(DECIDERS),
    "agreement": get(SIGHTED),
    "agreement-cell": get(SIGHTED, **CELL),
    "api-docs": get(ACCOUNTS),
    "cancel-job": post(OWNERS),
    "change-role": post(OWNERS, username="viewer", role="annotator"),
    "change-run": post(OWNERS, name="New"),
    "change-user": post(ADMIN, action="promote"),
    "choose-password": get(NOBODY) | post(NOBODY, password=PASSWORD),  # without the secret of its link
    "classifiers": get(SIGHTED) | post(OWNERS, other=""),
    "compare": get(SIGHTED, **PAIR) | post(OWNERS, PAIR, refusal=True),
    "conversation": get(MEMBERS),
    "conversations": get(MEMBERS),
    "corpus": get(MEMBERS),
    "corpus-data": get(MEMBERS),
    "corpus-delete": get(OWNERS) | post(OWNERS, name="{corpus_name}"),
    "delete-run": post(OWNERS),
    "export": get(MEMBERS),
    "fetch": post(ACCOUNTS, publisher="ami"),
    "guidelines": get(OWNERS) | post(OWNERS, guidelines="Read it twice."),
    "health": get(ANYONE),
    "history": get(MEMBERS),
    "home": get(ACCOUNTS),
    "import": get(ACCOUNTS) | post(ACCOUNTS, files=TALK),
    "import-preview": get(HOLDER) | post(HOLDER, start="", name="New", format=""),
    "import-report": get(SIGHTED),
    "inspect": get(SIGHTED),
    "inspect-ranking": get(SIGHTED),
    "inspect-topics": get(SIGHTED),
    "job": get(SIGHTED),
    "job-live": get(SIGHTED),
    "job-status": get(SIGHTED),
    "jobs": get(ACCOUNTS),
    "join": get(ANYONE) | post(ANYONE, username="new", password=PASSWORD),
    "label": get(LABELLERS),
    "login": get(ANYONE) | post(ANYONE, username="viewer", password=PASSWORD),
    "logout": post(ANYONE),
    "members": get(OWNERS) | post(OWNERS, role="viewer", note=""),
    "mentions": get(MEMBERS),
    "own-labels": get(LABELLERS),
    "person": get(SIGHTED),
    "plan": get(OWNERS) | post(OWNERS, people=2, share=100, checks=0, order="conversation", imported="apart"),
    "predictions": get(SIGHTED) | post(OWNERS, run="{classifier}"),
    "predictions-delete": post(OWNERS),
    "recheck": get(SIGHTED) | post(DECIDERS),
    "recording-delete": post(OWNERS),
    "recordings": get(SIGHTED) | post(OWNERS, files=SOUND, conversation="{key}"),
    "reply-report": get(SIGHTED),
    "reply-report-delete": post(OWNERS),
    "reply-reports": get(SIGHTED) | post(OWNERS, runs=["{run}"], contexts=2, seed=0),
    "report-errors": get(SIGHTED),
    "review": get(MEMBERS),
    "review-close": post(OWNERS),
    "review-delete": post(OWNERS),
    "review-hand-in": post(RATER, refusal=True),
    "review-judge": get(RATER) | post(RATER, question=1, choice="{choice}"),
    "review-new": get(OWNERS) | post(OWNERS, **STUDY, control="on"),
    "review-raters": post(OWNERS, raters=["viewer"]),
    "reviews": get(MEMBERS),
    "revoke-token": post(HOLDER),
    "role-words": get(MEMBERS),
    "run": get(SIGHTED) | post(OWNERS, split="dev"),
    "runs": get(SIGHTED) | post(OWNERS, runs=["{run}"]),
    "sample": post(ACCOUNTS),
    "setup": get(NOBODY) | post(NOBODY, username="new", password=PASSWORD),
    "splits": get(MEMBERS) | post(OWNERS, by="conversation", seed=1, dev=20, test=20),
    "studio": get(SIGHTED),
    "studio-row": get(SIGHTED),
    "team": get(SIGHTED),
    "train": get(OWNERS) | post(OWNERS, models=["baseline"], name="New", seed=1),
    "train-again": get(OWNERS),
    "try-classifier": get(SIGHTED) | post(SIGHTED, run="{classifier}", text=DIALOGUE),
    "users": get(ADMIN) | post(ADMIN, username="new"),
    "utterances": get(MEMBERS),
    "withdraw-invitation": post(OWNERS),
    "workers": get(ACCOUNTS),
}

ROUTES = PAGES | {f"api:{name}": methods for name, methods in API.items()}

# What `pk` is after each first part of an address, and the other parts that are named for something else.
PK = {"corpora": "corpus_id", "runs": "run", "jobs": "job_id", "users": "user_id", "tokens": "token_id"}
PK |= {"uploads": "upload", "import": "upload"}
MEANS = {"api:predict": {"pk": "classifier"}, "api:recheck": {"pk": "classifier"}}
MEANS |= {name: {"report": "paper", "report_pk": "paper"} for name in ("api:paper-report", "report-errors")}


def served(patterns=None, prefix="", space=""):
    """Each route that Django knows: its name, its whole pattern, and its view."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        whole = prefix + str(each.pattern).strip("^$")
        if hasattr(each, "url_patterns"):
            yield from served(each.url_patterns, whole, f"{each.namespace}:" if each.namespace else space)
        else:
            yield f"{space}{each.name}", whole, each.callback
