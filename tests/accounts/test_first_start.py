import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from devtools.client import Client
from devtools.processes import wait_until
from tests.accounts.conftest import PASSWORD, Visitor, code


def printed_link(xgen):
    return wait_until(lambda: re.findall(r"http://\S+/setup#token=\S+", xgen.web.log), "the set-up link")[-1]


def test_the_printed_link_makes_one_admin_who_cannot_be_removed(install):
    xgen = install("web")
    link, visitor = printed_link(xgen), Visitor(xgen.url)
    assert visitor.call("GET", "/auth/me") == {"user": None, "needs_setup": True}
    assert code(visitor.accept("/setup#token=guess", "mina")) == (404, "link.invalid")

    admin = visitor.accept(link, "mina").json()["user"]

    assert admin["role"] == "admin"
    assert visitor.get(f"{xgen.url}/admin/jsi18n/").status_code == 200
    assert code(Visitor(xgen.url).accept(link, "second")) == (404, "link.invalid")
    for change in ({"role": "editor"}, {"is_active": False}):
        assert visitor.patch(f"/team/{admin['id']}", json=change).status_code == 409
    assert xgen.python("from apps.accounts.first_admin import setup_path; print(setup_path())") == "None\n"


def test_commands_work_at_once_on_a_home_that_was_never_served(install):
    xgen = install(start=False, migrated=False)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda role: xgen.cli("user", "add", f"the-{role}", "--role", role), ["admin", "runner"]))
    token = xgen.cli("token", "the-runner").stdout
    xgen.cli("user", "password", "the-admin", input=PASSWORD + "\n")

    xgen.start("web")

    assert re.fullmatch(r"xgen_\S+\n", token)
    assert Client(xgen.url, token.strip()).call("GET", "/auth/me")["user"]["role"] == "runner"
    assert Visitor(xgen.url).login("the-admin").json()["user"]["role"] == "admin"
    assert "/setup" not in xgen.web.log
    assert xgen.cli("user", "link", "the-runner").stdout.startswith(f"{xgen.url}/setup#token=")


@pytest.mark.profile("embedded")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["token", "nobody"], "There is no user “nobody”"),
        (["user", "add", "two words", "--role", "editor"], "no spaces"),
        (["user", "add", "ADMIN", "--role", "editor"], "is taken"),
        (["user", "password", "admin"], "too short"),
    ],
)
def test_a_command_names_what_is_wrong(xgen, api, arguments, message):
    done = xgen.cli(*arguments, check=False)

    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
