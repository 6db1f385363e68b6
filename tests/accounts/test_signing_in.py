import pytest

from devtools.client import Client
from devtools.processes import free_port, wait_until
from tests.accounts.conftest import PASSWORD, Visitor, code, new_name


def test_signing_in_and_out(join, visit):
    name, visitor = join().username, visit()

    assert code(visitor.login(name, "not the password")) == code(visitor.login("nobody")) == (401, "login.wrong")
    assert visitor.login(f" {name.upper()} ").json()["user"]["username"] == name
    cookie = visitor.cookies["sessionid"]
    visitor.call("POST", "/auth/logout")

    assert visit().get("/tokens", headers={"Cookie": f"sessionid={cookie}"}).status_code == 401


def test_a_cookie_alone_changes_nothing(join):
    mina = join()

    for headers in ({"X-CSRFToken": ""}, {"Origin": "http://other.example"}):
        for path in ("/tokens", "/auth/logout"):
            assert code(mina.post(path, json={"name": "x"}, headers=headers)) == (403, "csrf")
        login = {"username": mina.username, "password": PASSWORD}
        assert code(mina.post("/auth/login", json=login, headers=headers)) == (403, "csrf")
    assert mina.items("/tokens") == []


def test_wrong_passwords_are_limited_until_a_reset(xgen, api, join, visit):
    mina, visitor = join(), visit()
    assert code(visitor.login(mina.username, "wrong")) == (401, "login.wrong")
    for _ in range(8):  # each real try costs a slow hash
        xgen.sql(
            "insert into accounts_loginattempt (name, address, at) select name, address, at "
            f"from accounts_loginattempt where name = '{mina.username.upper()}' limit 1"
        )
    assert code(visitor.login(mina.username, "wrong")) == (401, "login.wrong")

    assert code(visitor.login(mina.username)) == (429, "login.throttled")
    assert code(visitor.login("someone-else")) == (401, "login.wrong")

    visitor.accept(api.call("POST", f"/team/{mina.id}/reset")["url"], password="another password")
    assert visit().login(mina.username, "another password").status_code == 200
    wait_until(lambda: mina.user is None, "her old login to end")


@pytest.mark.full
@pytest.mark.profile("cluster")
def test_all_web_processes_count_the_same_wrong_passwords(install):
    xgen, port = install("web"), free_port()
    xgen.process("web", "second", port=port).start()
    visitors = [Visitor(xgen.url), Visitor(f"http://127.0.0.1:{port}")]

    assert [visitors[turn % 2].login("mina").status_code for turn in range(12)] == [401] * 10 + [429] * 2


def test_changing_a_password_ends_the_other_logins(join, visit):
    mina, elsewhere = join(), visit()
    elsewhere.login(mina.username)

    wrong = mina.post("/auth/password", json={"current": "wrong", "password": "another password"})
    mina.call("POST", "/auth/password", {"current": PASSWORD, "password": "another password"})

    assert wrong.json()["error"]["field"] == "current"
    assert mina.user["username"] == mina.username
    assert elsewhere.user is None


def test_a_refused_name_or_password_does_not_spend_the_invitation(api, visit):
    link, visitor, name = api.call("POST", "/invitations", {"role": "runner"})["url"], visit(), new_name()

    weak = visitor.accept(link, name, "password").json()["error"]
    assert (weak["field"], weak["message"]) == ("password", "This password is too common.")
    assert "비밀번호" in weak["message_ko"]
    assert visitor.accept(link, "Admin").status_code == 409
    assert visitor.accept(link, name).json()["user"]["role"] == "runner"
    assert code(visit().accept(link, new_name())) == (404, "link.invalid")


def test_withdrawn_and_expired_links_are_refused(xgen, api, visit):
    notes = [new_name(), new_name()]
    links = [api.call("POST", "/invitations", {"role": "admin", "note": note})["url"] for note in notes]
    first = next(invitation for invitation in api.items("/invitations") if invitation["note"] == notes[0])

    api.call("DELETE", f"/invitations/{first['id']}")
    xgen.sql(f"update accounts_link set expires_at = '2020-01-01 00:00:00' where note = '{notes[1]}'")

    assert [code(visit().accept(link, new_name())) for link in links] == [(404, "link.invalid")] * 2


def test_a_tokens_life(xgen, join):
    mina = join()
    secrets = [mina.call("POST", "/tokens", {"name": name, "days": 1})["token"] for name in ("revoked", "expired")]
    revoked, expired = (Client(xgen.url, secret) for secret in secrets)
    assert revoked.post("/tokens", json={"name": "more"}).status_code == 403
    tokens = {token["name"]: token for token in revoked.items("/tokens")}
    assert tokens["revoked"]["last_used_at"] and not tokens["expired"]["last_used_at"]
    assert secrets[0] not in str(xgen.sql("select * from accounts_token"))

    mina.call("DELETE", f"/tokens/{tokens['revoked']['id']}")
    xgen.sql(f"update accounts_token set expires_at = '2020-01-01 00:00:00' where id = '{tokens['expired']['id']}'")

    assert revoked.get("/tokens").status_code == 401
    assert "expired" in expired.get("/tokens").json()["error"]["message"]


def test_a_role_change_or_deactivation_applies_at_once(xgen, api, join, visit):
    mina, _ = join("admin"), join("admin")  # the last admin with a password could not be changed
    script = Client(xgen.url, mina.call("POST", "/tokens", {"name": "script"})["token"])
    invitation = mina.call("POST", "/invitations", {"role": "admin"})["url"]
    assert mina.get(f"{xgen.url}/admin/jsi18n/").status_code == 200

    api.call("PATCH", f"/team/{mina.id}", {"role": "editor"})
    assert script.get("/team").status_code == 403
    assert mina.get(f"{xgen.url}/admin/jsi18n/").status_code != 200
    assert code(visit().accept(invitation, new_name())) == (404, "link.invalid")

    api.call("PATCH", f"/team/{mina.id}", {"is_active": False})
    assert [client.get("/tokens").status_code for client in (mina, script)] == [401, 401]
    assert visit().login(mina.username).status_code == 401
    assert mina.username not in [user["username"] for user in api.items("/users")]
