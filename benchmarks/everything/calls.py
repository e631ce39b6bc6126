"""The requests that are timed. A route that takes only a corpus is asked for without being listed here."""

from typing import Any, NamedTuple

QUICK = 0.2  # seconds
REPORT = 1.0  # for what reads every label
C, API = "/corpora/{corpus}", "/api/v1"
A = API + C
DIALOGUE = "A: Could you send it?\nB: You never know."


class Call(NamedTuple):
    method: str
    address: str
    body: Any = None  # JSON for the API, else a form. "FILE" is a small corpus, and "AUDIO" a recording.
    target: float | None = QUICK
    user: str = "lead"


def _get(*addresses: str, target: float | None = QUICK) -> list[Call]:
    return [Call("GET", address, None, target) for address in addresses]


def _each(method: str, bodies: dict[str, Any], target: float | None = QUICK) -> list[Call]:
    return [Call(method, address, body, target) for address, body in bodies.items()]


# Common and rare, and some that find nothing and so cannot stop early.
_WORDS = ("", "q=the", "q=xorg", "q=inst*", 'q="do you"', "q=the+zebra", "q=:)", "q=:-(((")
_SPEECH = ("speaker=nobody", "role=poster", "role=nobody", "act=none", "split=test", "q=the&split=dev")
_LABELS = (
    *("gold=plural", "gold=any", "gold=disputed", "gold=unlabelled", "marker=true", "q=the&gold=reported"),
    *("label=reported", "annotator=colleague&label=plural", "predicted=generic", "min_confidence=0.999"),
    "page=2",
)
_CELL = "agreement/mentions/?a=lead&b=source&row=singular&column=singular"
_SHARED = (  # by pages and the API
    *(f"conversations/?{query}" for query in ("", "key=2009-07", "split=test", "group=none", "page={last}")),
    *("conversations/{conversation}/", _CELL),
)

READING = [
    *_get(*(f"{root}/{address}" for root in (C, A) for address in _SHARED)),
    *_get(*(f"{C}/mentions/?{query}" for query in (*_WORDS, *_SPEECH, *_LABELS))),
    *_get(*(f"{C}/mentions/utterances/?{query}" for query in (*_WORDS, *_SPEECH))),
    *_get(*(f"{A}/{what}/?{query}" for what in ("mentions", "utterances") for query in ("", "q=the"))),
    *_get(f"{C}/agreement/", f"{C}/agreement/?scope=two-way", f"{A}/agreement/", target=REPORT),
    *_get(f"{C}/export/jsonl/", f"{C}/export/csv/", f"{A}/export/"),
    *_get(
        *(f"{C}/label/?{query}" for query in ("", "revise", "conversation={conversation}")),
        *(f"{C}/label/mine/", f"{C}/label/mine/?only=unsure", f"{C}/mentions/{{mention}}/history/"),
        *(f"{C}/adjudicate/", f"{C}/team/{{annotator}}/", f"{C}/data/imports/{{batch}}/"),
        *(f"{A}/adjudication/?kind={kind}" for kind in ("disputed", "unsure", "referred", "decided")),
        *(f"{A}/labels/?{query}" for query in ("", "annotator=colleague", "label=plural&current=true")),
        *(f"{A}/items/?mention={{mention}}", f"{A}/passages/?conversation={{conversation}}"),
        *(f"{A}/utterances/{{spoken}}/audio/", "/import/{upload}/", "/join/{invitation_secret}/"),
    ),
    *_get(
        *(f"{C}/{page}/{{{run}}}/" for page in ("runs", "train") for run in ("model", "classifier")),
        *(f"{C}/compare/?runs={{model}}", f"{API}/compare/?runs={{model}}", f"{C}/studio/runs/{{model}}/"),
        *(f"{C}/studio/reports/{{replies}}/", f"{A}/reply-reports/{{replies}}/"),
        *(f"{A}/reply-reports/{{replies}}/replies/", f"{C}/reviews/{{judged}}/", f"{A}/studies/{{judged}}/"),
        *(f"{C}/reviews/{{study}}/judge/", f"{A}/studies/{{study}}/questions/"),
        *(f"{A}/studies/{{judged}}/results/", f"{API}/runs/{{classifier}}/recheck/", f"{API}/models/svm/"),
        *(f"{API}/runs/{{model}}/{part}" for part in ("", "download/", "evaluations/", "topics/")),
        *(f"{API}/runs/{{model}}/{part}/" for part in ("surprise", "ranking-examples", "test-conversations")),
        *("/corpora/{sample}/classifiers/reports/{report}/errors/", f"{API}/users/{{user}}/"),
        *(f"{API}/corpora/{{sample}}/reports/{{report}}/", f"{API}/jobs/{{job}}/", "{password_link}"),
        *(f"/jobs/{{job}}/{part}" for part in ("", "live/", "status/")),
    ),
    *_get(f"{API}/schema/", target=REPORT),
]

_STUDY = {"name": "New", "raters": ["lead"], "contexts": 8, "role_contexts": 2}
WRITING = [
    *_each(
        "POST",
        {
            f"{A}/queue/": {"count": 20},
            f"{A}/queue/leave/": {},
            f"{A}/queue/revisit/": {},
            f"{A}/labels/": {"labels": [{"mention": "{mention}", "label": "generic"}]},
            f"{A}/adjudication/": {"mentions": ["{mention}"], "reason": "Again"},
            f"{A}/invitations/": {"role": "viewer"},
            f"{API}/corpora/": {"name": "new", "files": "FILE"},
            f"{A}/imports/": {"files": "FILE"},
            f"{API}/uploads/": {"files": "FILE"},
            f"{API}/uploads/{{upload}}/": {},
            f"{API}/publishers/": {"publisher": "ami"},
            f"{API}/corpora/sample/": {},
            f"{A}/recordings/": {"files": "AUDIO"},
            f"{API}/users/": {"username": "new"},
            f"{API}/users/{{user}}/password-link/": {},
            f"{API}/tokens/": {"name": "new"},
            f"{API}/jobs/{{job}}/cancel/": {},
            f"{API}/runs/": {"corpus": "{corpus}", "model": "svm"},
            f"{API}/experiments/": {"corpus": "{corpus}"},
            f"{API}/runs/{{model}}/evaluate/": {"split": "dev"},
            f"{API}/runs/{{model}}/rerun/": {},
            f"{API}/runs/{{model}}/generate/": {"role": "poster"},
            f"{API}/runs/{{classifier}}/predict/": {"text": DIALOGUE},
            f"{API}/runs/{{classifier}}/recheck/": {},
            f"{A}/generate/": {},
            f"{A}/predictions/": {"run": "{classifier}"},
            f"{A}/reports/": {},
            f"{A}/reply-reports/": {"contexts": 10},
            f"{A}/studies/": _STUDY,
            f"{A}/studies/{{study}}/raters/": {"raters": ["colleague"]},
            f"{A}/studies/{{study}}/close/": {},
            f"{A}/studies/{{study}}/hand-in/": {},
            f"{API}/compare/evaluate/?runs={{model}},{{spare}}": {},
            f"{API}/compare/train/?runs={{model}},{{spare}}": {},
            "/sample/": {},
            "/import/fetch/": {"publisher": "ami"},
            f"{C}/team/members/role/": {"username": "colleague", "role": "viewer"},
            f"{C}/team/invitations/{{invitation}}/withdraw/": {},
            "/account/tokens/{token}/revoke/": {},
            "/users/{user}/": {"action": "reset"},
            "/jobs/{job}/cancel/": {},
            f"{C}/runs/{{model}}/change/": {"name": "Renamed"},
            "/corpora/{sample}/runs/{spare}/delete/": {},
            f"{C}/classifiers/audio/{{recording}}/delete/": {},
            f"{C}/studio/reports/{{replies}}/delete/": {},
            f"{C}/reviews/{{study}}/raters/": {"raters": "colleague"},
            **{f"{C}/reviews/{{study}}/{action}/": {} for action in ("close", "hand-in", "delete")},
        },
    ),
    *_each(
        "PUT",
        {
            f"{A}/members/colleague/": {"role": "viewer"},
            f"{A}/guidelines/": {"guidelines": "Be careful."},
            f"{A}/studies/{{study}}/questions/1/": {"choice": "tie"},
        },
    ),
    *_each("PATCH", {f"{API}/users/{{user}}/": {"active": False}, f"{API}/runs/{{model}}/": {"name": "New"}}),
    *_each(
        "DELETE",
        dict.fromkeys(
            [
                *(f"{A}/members/colleague/", f"{A}/invitations/{{invitation}}/", f"{A}/studies/{{study}}/"),
                *(f"{API}/tokens/{{token}}/", f"{API}/uploads/{{spare_upload}}/", f"{API}/runs/{{spare}}/"),
                *(f"{A}/recordings/{{recording}}/", f"{A}/reply-reports/{{replies}}/"),
                f"{API}/corpora/{{sample}}/?confirm=Sample",
            ]
        ),
    ),
    Call("POST", f"{API}/join/", {"secret": "{invitation_secret}"}, user="newcomer"),
    # These write a row for each conversation or mention, or sort them all.
    Call("PATCH", f"{A}/plan/", {"sample": 1000, "share": 20}, None),
    Call("PUT", f"{A}/splits/", {"by": "conversation"}, None),
    Call("DELETE", f"{A}/predictions/{{predictions}}/", None, None),
    Call("POST", f"{C}/classifiers/predictions/{{predictions}}/delete/", {}, None),
    # Hashing a password is slow on purpose.
    Call("POST", "/login/", {"username": "lead", "password": "{password}"}, None),
    Call("POST", f"{API}/me/password/", {"current": "{password}", "password": "and another one"}, None),
    Call("POST", "/logout/", {}),
]
UNTIMED = {"setup": "It exists only until there is an account."}
