import re
from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client

from dashboard.accounts import tokens
from dashboard.accounts.links import setup_path
from dashboard.models import Token

pytestmark = pytest.mark.django_db

PASSWORD, OTHER = "plural or singular", "generic or referential"


@pytest.fixture
def user():
    return User.objects.create_user("annotator1", password=PASSWORD)


def sign_in(client, username="annotator1", password=PASSWORD, **fields):
    return client.post("/login/", {"username": username, "password": password, **fields})


def status_with(secret):
    return Client().get("/api/v1/me/", headers={"Authorization": f"Bearer {secret}"}).status_code


def shown_secret(response):
    return re.search("<code data-secret>(.*?)<", response.text)[1]


def test_the_first_account_needs_the_link_and_the_link_works_once(client):
    link, form = setup_path(), {"username": "owner1", "password": PASSWORD}
    assert "no account yet" in client.get("/", follow=True).text
    assert client.post(f"/setup/{'0' * 32}/", form).status_code == 404
    assert "too common" in client.post(link, form | {"password": "password"}).text
    assert not User.objects.exists()
    client.post(link, form)
    assert client.get("/api/v1/me/").json()["administrator"]
    assert Client().post(link, form | {"username": "owner2"}).status_code == 404
    assert User.objects.count() == 1


def test_signing_in_and_out(client, user):
    assert "do not match" in sign_in(client, password=OTHER).text
    assert sign_in(client, "Annotator1", next="https://example.org/").url == "/"
    assert client.get("/logout/").status_code == 405
    assert client.get("/jobs/").status_code == 200
    client.post("/logout/")
    assert client.get("/jobs/").url == "/login/?next=/jobs/"
    assert client.get("/api/v1/jobs/").status_code == 401


def test_guessing_is_throttled_however_the_name_is_spelt(client, user):
    for name in ("annotator1", "Annotator1", "ANNOTATOR1", " annotator1", "annotatoR1"):
        sign_in(client, name, OTHER)
    assert sign_in(client).status_code == 429
    User.objects.create_user("annotator2", password=PASSWORD)
    assert sign_in(client, "annotator2").status_code == 302


def test_changing_a_password_ends_the_other_sessions(client, user):
    elsewhere = Client()
    sign_in(client), sign_in(elsewhere)
    assert "not your current" in client.post("/account/", {"current": OTHER, "password": OTHER}).text
    client.post("/account/", {"current": PASSWORD, "password": OTHER})
    assert [each.get("/account/").status_code for each in (client, elsewhere)] == [200, 302]
    assert client.post("/api/v1/me/password/", {"current": OTHER, "password": PASSWORD}).status_code == 204
    assert sign_in(elsewhere).status_code == 302


def test_the_api_is_no_way_round_the_throttle(client, user):
    sign_in(client)
    tries = [{"current": current, "password": OTHER} for current in [*"abcde", PASSWORD]]
    answers = [client.post("/api/v1/me/password/", each) for each in tries]
    assert (answers[0].status_code, answers[-1].json()["error"]["code"]) == (400, "throttled")


def test_a_reset_link_works_once_and_shuts_out_the_old_holder(admin_client, user):
    thief, holder = Client(), Client()
    sign_in(thief)
    _, secret = tokens.issue(user, "stolen")
    assert thief.post(f"/users/{user.pk}/", {"action": "reset"}).status_code == 403
    link = shown_secret(admin_client.post(f"/users/{user.pk}/", {"action": "reset"}))
    holder.post(link, {"password": OTHER})
    assert [each.get("/account/").status_code for each in (holder, thief)] == [200, 302]
    assert status_with(secret) == 401
    assert thief.post(link, {"password": PASSWORD}).status_code == 404


def test_a_token_is_shown_once_stored_hashed_and_revocable(client, user):
    sign_in(client)
    secret = shown_secret(client.post("/account/", {"name": "notebook"}))
    assert secret not in client.get("/account/").text + client.get("/api/v1/tokens/").text
    assert secret not in str(Token.objects.values().get())
    assert [status_with(each) for each in (secret, secret[:-1], Token.objects.get().digest)] == [
        200,
        401,
        401,
    ]
    client.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert status_with(secret) == 401


def test_an_administrator_adds_and_switches_off_accounts_but_not_their_own(admin_client, admin_user):
    def switch_off(pk):
        return admin_client.patch(f"/api/v1/users/{pk}/", {"active": False}, "application/json").status_code

    added = admin_client.post("/api/v1/users/", {"username": "viewer1"}, "application/json").json()
    assert "already an account" in admin_client.post("/users/", {"username": "Viewer1"}).text
    _, secret = tokens.issue(User.objects.get(pk=added["id"]), "script")
    assert (added["administrator"], status_with(secret)) == (False, 200)
    assert (switch_off(added["id"]), status_with(secret), switch_off(admin_user.pk)) == (200, 401, 400)


def test_commands_give_a_token_and_a_password_link(client):
    call_command("token", "script", stdout=(secret := StringIO()))
    assert status_with(secret.getvalue().strip()) == 200
    assert setup_path()
    call_command("user", "script", "--admin", stdout=(link := StringIO()))
    client.post(link.getvalue().split()[-1], {"password": PASSWORD}, headers={"Host": "testserver"})
    assert client.get("/users/").status_code == 200
    assert status_with(secret.getvalue().strip()) == 200
    with pytest.raises(CommandError, match="cannot be a username"):
        call_command("user", "<b>")


def test_a_session_needs_the_csrf_token_to_write(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    assert [client.post(url, {"name": "x"}).status_code for url in ("/account/", "/api/v1/tokens/")] == [
        403
    ] * 2
    assert not Token.objects.exists()
