"""Every route, websocket and MCP tool, as a stranger and as each role. A new one needs a line in routes.txt."""

import re
from functools import cached_property

import pytest
from django.urls import get_resolver

from tests.accounts.routes import ROUTES, ask, shape
from tests.accounts.world import MARK, World, rpc, worlds_of

pytestmark = pytest.mark.profile("embedded")

# "editor+use" is an editor with whom the owner has shared everything for use.
SIGNED_IN = ["runner", "editor", "runner+use", "runner+edit", "editor+use", "editor+edit", "owner", "admin"]
OUTSIDERS = ["stranger", "runner", "editor"]
RULES = {
    "anyone": {"stranger", *SIGNED_IN},
    "signed_in": set(SIGNED_IN),
    "builder": {name for name in SIGNED_IN if not name.startswith("runner")},
    "use": set(SIGNED_IN) - set(OUTSIDERS),
    "edit": {"editor+edit", "owner", "admin"},
    "manage": {"owner", "admin"},
    "owner": {"owner"},
    "admin": {"admin"},
    "nobody": set(),  # an API token is not the proof that it asks for
}
REFUSED = (401, 403, 404)


@pytest.fixture(scope="module")
def new_world(install_for_module):
    with worlds_of(install_for_module(), SIGNED_IN) as new_world:
        yield new_world


def patterns(resolver, prefix="/"):
    for pattern in resolver.url_patterns:
        path = prefix + str(pattern.pattern)
        yield from patterns(pattern, path) if hasattr(pattern, "url_patterns") else [(path, pattern)]


def test_every_route_is_listed(new_world):
    from xgen_web.api import api
    from xgen_web.asgi import sockets

    world = new_world()
    assert world.workflow
    views = {
        "/api/v1/" + str(pattern).lstrip("/"): view
        for bound in api._get_bound_routers()
        for pattern, view in bound.path_operations.items()
    }
    found = {(method, shape(path)) for path, view in views.items() for op in view.operations for method in op.methods}
    api_paths = {path for _, path in found}
    others = {shape(path) for path, _ in patterns(get_resolver()) if not path.startswith("/admin/")} - api_paths
    found |= {("GET", "/" if path.startswith("/^") else path) for path in others}  # the pattern of the app's pages
    found |= {("WS", shape(f"/{route.pattern}")) for route in sockets.routes if str(route.pattern)}
    found |= {("TOOL", shape(tool["name"])) for tool in rpc(world.admin, "tools/list").json()["result"]["tools"]}

    listed = {route.key for route in ROUTES}
    assert not found - listed, f"Add these to routes.txt: {sorted(found - listed)}"
    assert not listed - found, f"These lines of routes.txt have no route: {sorted(listed - found)}"


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.method} {route.path}")
def test_a_route_admits_those_it_should_and_no_others(new_world, route):
    world, statuses = new_world(), {}
    for name, client in world.callers.items():
        statuses[name], text = ask(world, client, route)
        assert statuses[name] < 500, text
        if statuses[name] < 300 and (route.method == "DELETE" or route.path.startswith("/shares")):
            world = new_world()
        elif statuses[name] < 300 and route.path.endswith("unpublish"):
            world.owner.publish(world.workflow)

    assert {name for name, status in statuses.items() if status not in REFUSED} == RULES[route.rule], statuses


def test_no_list_shows_an_outsider_anything(new_world):
    world = new_world()
    for name, member in vars(World).items():
        if isinstance(member, cached_property):
            getattr(world, name)
    lists = [route for route in ROUTES if route.method in ("GET", "TOOL") and "{" not in route.path + route.body]

    def showing(name):
        client = world.callers[name]
        texts = {route.path: ask(world, client, route)[1] for route in lists}
        return {path for path, text in {**texts, "tools": rpc(client, "tools/list").text}.items() if MARK in text}

    assert showing("owner") >= {
        "/workflows",
        "/runs",
        "/approvals",
        "/files",
        "/connections",
        "/stored-tables",
        "tools",
    }
    assert [showing(name) for name in OUTSIDERS] == [set()] * 3


def test_a_cookie_without_the_csrf_token_changes_nothing(new_world):
    world = new_world()
    changing = [route for route in ROUTES if route.key[0] in ("POST", "PUT", "PATCH", "DELETE")]

    answers = {route.key: ask(world, world.admin, route, world.admin.cookie)[0] for route in changing}

    assert {key: status for key, status in answers.items() if status not in REFUSED} == {}


def test_only_admins_open_any_page_of_the_django_admin(new_world):
    world = new_world()
    paths = {re.sub(r"<[^>]+>", "1", path) for path, _ in patterns(get_resolver()) if re.match("/admin/[^(^]*$", path)}
    assert {"/admin/ops/", "/admin/login/"} < paths

    def opened(client):
        for path in paths:
            answer = client.get(client.url + path, headers=client.cookie)
            sent_away = re.match(r"(/admin)?/login|/admin/$", answer.headers.get("location", ""))
            if answer.status_code != 403 and not sent_away:
                yield path

    assert {name for name, client in world.callers.items() if any(opened(client))} == {"admin"}
