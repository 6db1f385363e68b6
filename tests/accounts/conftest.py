import secrets

import pytest

from devtools.client import Client

PASSWORD = "긴 비밀번호 for tests"


class Visitor(Client):
    """Keeps cookies and sends the CSRF token, as the front end does."""

    def __init__(self, url):
        super().__init__(url)
        self.event_hooks["request"] = [self._add_csrf_token]
        self.get("/auth/me")

    def _add_csrf_token(self, request):
        request.headers.setdefault("X-CSRFToken", self.cookies.get("csrftoken", ""))

    @property
    def user(self):
        return self.call("GET", "/auth/me")["user"]

    def login(self, username, password=PASSWORD):
        return self.post("/auth/login", json={"username": username, "password": password})

    def accept(self, link, username="", password=PASSWORD):
        token = link.partition("#token=")[2]
        return self.post("/auth/setup", json={"token": token, "username": username, "password": password})


def new_name():
    return f"민아-{secrets.token_hex(3)}"


def code(response):
    return response.status_code, response.json()["error"]["code"]


@pytest.fixture
def visit(xgen):
    visitors = []

    def visit():
        visitors.append(Visitor(xgen.url))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.close()


@pytest.fixture
def join(api, visit):
    """A new person, invited and signed in."""

    def join(role="editor"):
        visitor = visit()
        visitor.username = new_name()
        link = api.call("POST", "/invitations", {"role": role})["url"]
        visitor.id = visitor.accept(link, visitor.username).raise_for_status().json()["user"]["id"]
        return visitor

    return join
