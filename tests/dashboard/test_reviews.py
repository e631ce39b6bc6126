"""A study of two runs and the true turn. The replies are set here, so that each tells who wrote it."""

import csv
import io
from collections import Counter

import pytest
from django.test import Client
from django.urls import reverse
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from dashboard.models import Answer, Study
from tests.commands import command
from tests.runs import chat_corpus, stored
from worker.models import Job, Prompt, ReplySet

ROLES = ["poster", "responder"]
QUALITY = ["weak", "fair", "true"]


class Member:
    def __init__(self, user, corpus):
        self.client, self.base = Client(), f"/api/v1/corpora/{corpus.pk}/studies/"
        self.client.force_login(user)

    def __call__(self, method, path="", **body):
        return getattr(self.client, method)(self.base + path, body, content_type="application/json")

    def questions(self, study):
        return self("get", f"{study.pk}/questions/").json()["results"]

    def judge(self, study, choose):
        for question in self.questions(study):
            assert self("put", f"{study.pk}/questions/{question['number']}/", choice=choose(question)).json()[
                "choice"
            ]


def honest(question):
    said = [reply.split() for reply in question["replies"]]
    if question["kind"] == "role":
        return said[0][1]
    return "left" if QUALITY.index(said[0][0]) > QUALITY.index(said[1][0]) else "right"


@pytest.fixture
def corpus(db):
    corpus = chat_corpus(count=50)
    for name in ("Secret one", "Secret two"):
        stored(corpus, "baseline" if "one" in name else "r-conv", name=name).evaluations.update(
            details={"roles": ROLES}
        )
    return corpus


@pytest.fixture
def team(corpus, member):
    return {role: Member(member(corpus, role), corpus) for role in ("owner", "annotator", "viewer")}


@pytest.fixture
def study(team):
    made = team["owner"]("post", name="Pilot", raters=["owner", "annotator"], contexts=6, role_contexts=4)
    study = Study.objects.get(pk=made.json()["id"])
    assert "still being written" in team["annotator"]("get", f"{study.pk}/questions/").text
    Prompt.objects.bulk_create(
        Prompt(
            **{"reply_set": study.replies, "position": i, "conversation": key, "cut": cut, "seed": 0},
            **{"turns": [], "role": "poster", "text": f"true poster {i}"},
            replies=[{role: f"{quality} {role} {i}" for role in ROLES} for quality in QUALITY[:2]],
        )
        for i, (key, cut) in enumerate(study.replies.job.params["contexts"])
    )
    ReplySet.objects.update(ready=True)
    Study.objects.update(secret="fixed")
    return study


def test_a_studys_replies_do_not_wait_behind_training(study):
    assert study.replies.job.queue == "short"


def test_raters_get_the_same_questions_in_orders_and_sides_of_their_own(team, study):
    first, second = (team[role].questions(study) for role in ("owner", "annotator"))
    assert len(first) == 6 * 3 + 4 * 3
    assert sorted(sorted(q["replies"]) for q in first) == sorted(sorted(q["replies"]) for q in second)
    assert [sorted(q["replies"]) for q in first] != [sorted(q["replies"]) for q in second]
    assert sorted(q["replies"] for q in first) != sorted(q["replies"] for q in second)
    assert {honest(q) for q in first[:18]} == {"left", "right"}
    assert first == team["owner"].questions(study)
    roles = Counter(q["replies"][0][:-2] for q in first[18:])
    assert roles == {"true poster": 4} | {f"{quality} {role}": 2 for quality in QUALITY[:2] for role in ROLES}
    assert set(first[0]) == {"number", "kind", "turns", "role", "replies", "choices", "choice"}


def test_no_name_reaches_a_rater_until_they_hand_in_even_an_owner(corpus, team, study):
    team["annotator"].judge(study, honest)
    owner, api = team["owner"], f"/api/v1/corpora/{corpus.pk}/"
    overview, job = reverse("review", args=[corpus.pk, study.pk]), study.replies.job
    shown = [overview, overview + "judge/", reverse("reviews", args=[corpus.pk]), job.get_absolute_url()]
    shown += [f"/api/v1/jobs/{job.pk}/", api + "reply-reports/", api + "studies/"]
    for url in [*shown, f"{api}studies/{study.pk}/questions/"]:
        response = owner.client.get(url)
        assert response.status_code == 200
        assert not any(secret in response.text for secret in ("Secret", "chat-0", str(study.replies.seed))), (
            url
        )
    assert owner.client.get(f"{api}reply-reports/{study.pk}/replies/").status_code == 404
    assert owner.client.get(overview, {"export": "csv", "table": "answers"}).status_code == 403
    assert owner("get", f"{study.pk}/results/").status_code == 403

    assert "Secret one" in team["viewer"].client.get(overview).text
    for role, status in (("owner", 200), ("annotator", 403)):
        team[role]("post", f"{study.pk}/hand-in/")
        assert team[role]("get", f"{study.pk}/results/").status_code == status
    assert "handed in" in owner("put", f"{study.pk}/questions/1/", choice="tie").text


def test_results_match_the_exported_answers(team, study):
    assert team["viewer"]("get", f"{study.pk}/results/").json()["systems"][0]["strength"]["value"] is None
    team["annotator"].judge(study, honest)
    team["owner"].judge(study, lambda q: honest(q) if q["number"] % 3 else q["choices"][1])
    results = team["viewer"]("get", f"{study.pk}/results/").json()
    export = team["viewer"].client.get(f"{team['viewer'].base}{study.pk}/results/?export=csv&table=answers")
    rows = list(csv.DictReader(io.StringIO(export.content.decode("utf-8-sig"))))
    games = [row for row in rows if row["question"] == "better"]
    for row in games:
        row["winner"] = row.get(row["choice"] + "_system", "tie")

    assert [each["system"] for each in results["systems"]] == ["True turn", "Secret two", "Secret one"]
    for each in results["systems"]:
        name = each["system"]
        played = Counter(row["winner"] for row in games if name in (row["left_system"], row["right_system"]))
        assert each["win_rate"]["value"] == pytest.approx((played[name] + played["tie"] / 2) / 24)
        guesses = [r["choice"] == r["role"] for r in rows if r not in games and r["left_system"] == name]
        assert each["role_accuracy"]["value"] == pytest.approx(sum(guesses) / 8)
    assert [pair["wins"] + pair["ties"] + pair["losses"] for pair in results["pairs"]] == [12] * 3
    assert results["raters"][0]["control_rate"]["value"] == 1

    guesses = sorted((row for row in rows if row not in games), key=lambda row: row["left_reply"])
    by_rater = [[row["choice"] for row in guesses if row["rater"] == name] for name in ("owner", "annotator")]
    assert results["rater_pairs"][1]["cohen_kappa"]["value"] == pytest.approx(cohen_kappa_score(*by_rater))
    assert results["agreement"][0]["observed"]["value"] == pytest.approx(12 / 18)


def test_an_answer_is_stored_once_and_can_change_until_the_study_closes(team, study):
    rater, first = team["annotator"], f"{study.pk}/questions/1/"
    for choice in ("left", "left", "tie"):
        assert rater("put", first, choice=choice).json()["choice"] == choice
    assert [answer.choice for answer in Answer.objects.all()] == ["tie"]
    assert "one of: left, tie, right" in rater("put", first, choice="poster").text
    assert rater("put", f"{study.pk}/questions/31/", choice="tie").status_code == 404
    assert team["viewer"]("put", first, choice="tie").status_code == 403
    assert team["owner"]("post", f"{study.pk}/raters/", raters=["viewer", "owner"]).status_code == 200
    assert team["viewer"]("put", first, choice="tie").status_code == 200

    assert (
        rater("post", f"{study.pk}/close/").status_code == rater("delete", f"{study.pk}/").status_code == 403
    )
    team["owner"]("post", f"{study.pk}/close/")
    assert "closed" in rater("put", first, choice="left").text
    assert rater("put", first, choice="tie").status_code == 200
    assert team["owner"]("delete", f"{study.pk}/").status_code == 204
    assert not Prompt.objects.exists()


def test_a_study_that_cannot_work_is_refused_whole(corpus, team, member, django_user_model):
    django_user_model.objects.create_user("outsider")
    for change, cause in [
        ({"raters": ["outsider"]}, "not a member"),
        ({"raters": []}, "at least one rater"),
        ({"runs": [corpus.runs.first().pk], "control": False}, "needs two runs"),
        ({"contexts": 0, "role_contexts": 0}, "at least one context"),
        ({"conversations": ["chat-0-2"]}, "not a test conversation"),
    ]:
        assert cause in team["owner"]("post", **{"name": "Pilot", "raters": ["owner"], **change}).text
    assert team["viewer"]("post", name="Pilot", raters=["viewer"]).status_code == 403
    assert not ReplySet.objects.exists()
    assert not Job.objects.exists()
    made = team["owner"]("post", name="Pilot", raters=["owner"]).json()
    assert made["questions"] == 10 * 3  # there are ten test conversations, and each is used once
    assert team["annotator"]("get", f"{made['id']}/").status_code == 404


def test_a_lead_holds_only_with_enough_contexts(team, study):
    team["annotator"].judge(study, honest)
    pairs = command("study", "talk", study.pk, "--json")["pairs"]
    assert {(pair["system"], pair["against"]) for pair in pairs} == {
        ("True turn", "Secret one"),
        ("True turn", "Secret two"),
        ("Secret two", "Secret one"),
    }
    sign_test = binomtest(6, 6).pvalue
    assert [(pair["p"], pair["corrected_p"], pair["holds"]) for pair in pairs] == [
        (pytest.approx(sign_test), pytest.approx(3 * sign_test), False)
    ] * 3


def test_a_study_is_managed_from_the_command_line(team):
    made = command("study", "talk", "--new", "Pilot", "--rater", "viewer", "--role-contexts", 0, "--json")
    assert made == team["owner"]("get", f"{made['id']}/").json()
    assert "owner 0, viewer 0" in command("study", "talk", made["id"], "--rater", "owner")
    command("study", "talk", made["id"], "--close")
    assert "Closed" in command("study", "talk")
    assert "is deleted" in command("study", "talk", made["id"], "--delete")
    assert command("study", "talk", "--json") == []
