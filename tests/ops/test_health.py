import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import Client, Flow, free_port, wait_until
from tests.ops.conftest import add_model, metrics, panel


def checks(api, method="POST"):
    return {check["name"]: check for check in api.call(method, "/ops/health")["checks"]}


def test_every_part_of_a_sound_installation_is_healthy(own, profile):
    parts = {"Database", "Broker", "Workers", "Beat", "Qdrant", *(["Redis"] if profile == "cluster" else [])}

    wait_until(lambda: {name for name, check in checks(own.client()).items() if check["ok"]} == parts, "good health")


def test_many_askers_cause_one_probe(own, server):
    api = own.client()
    connection = add_model(api, server, "/v1", delay=0.2)
    ports = [own.port, free_port()] if own.services else [own.port]
    if own.services:
        own.process("web", "second", port=ports[1]).start()
    own.sql("delete from ops_memo where name = 'health'")
    own.web.restart()
    clients = [Client(f"http://127.0.0.1:{port}", api.token) for port in ports]

    with ThreadPoolExecutor(100) as pool:
        reports = list(pool.map(lambda n: checks(clients[n % len(clients)], "GET"), range(100)))

    assert server.count() == 1
    assert all(report == reports[0] for report in reports)
    assert reports[0][connection["name"]]["latency_ms"] >= 200
    api.call("DELETE", f"/connections/{connection['id']}")


def test_hung_dependencies_time_out_together_and_their_last_error_is_kept(own, server):
    api, release = own.client(), server.hold()
    hung = [add_model(api, server, f"/{n}", hold=release)["name"] for n in range(3)]

    during = checks(api)
    assert server.most_at_once == 3
    release.set()
    after = checks(api)

    assert during["Database"]["ok"]
    for name in hung:
        assert (during[name]["ok"], after[name]["ok"]) == (False, True)
        assert "No answer within" in after[name]["last_error"]["message"]


def test_only_admins_see_or_change_operations(xgen):
    editor = xgen.client("editor")
    for method, path in [
        ("GET", "health"),
        ("POST", "health"),
        ("POST", "retention"),
        ("GET", "breakers"),
        ("POST", "breakers/reset"),
        ("POST", "breakers/open"),
        ("POST", "collections/x/reindex"),
        ("POST", "collections/x/optimise"),
    ]:
        assert editor.request(method, f"/ops/{path}", json={"key": "x"}).status_code == 403, path

    for path in "/admin/ops/", "/admin/ops/?panel=health", "/admin/django_celery_beat/periodictask/":
        signed_in = {"Cookie": f"sessionid={editor.session_key}"}
        answer = xgen.stranger().get(xgen.url + path, headers=signed_in)
        if answer.is_redirect:
            answer = xgen.stranger().get(xgen.url + answer.headers["Location"], headers=signed_in)
        assert answer.status_code == 403
        assert xgen.stranger().get(xgen.url + path, follow_redirects=True).url.path == "/login"


def test_metrics_need_their_token(own):
    def status(token):
        return (
            own.stranger().get(f"{own.url}/metrics", headers={"Authorization": f"Bearer {token}".strip()}).status_code
        )

    tokens = ["", "wrong", own.client("editor").token, "scraper-token", own.client().token]
    assert [status(token) for token in tokens] == [401, 401, 403, 200, 200]


@pytest.mark.full
@pytest.mark.profile("cluster")
def test_the_dashboard_renders_while_all_but_the_database_is_down(install):
    # A port of our own that is bound and never listens.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        xgen = install("web", own_services=True, env={"QDRANT_URL": f"http://127.0.0.1:{closed.getsockname()[1]}"})
        api = xgen.client()
        xgen.services.rabbitmq.kill()
        xgen.services.redis.kill()

        down = {name for name, check in checks(api).items() if not check["ok"]}

    assert down == {"Broker", "Redis", "Qdrant", "Workers", "Beat"}
    assert api.get(f"{api.url}/admin/ops/").status_code == 200
    assert "Start xgen beat" in panel(api, "health")
    assert "No outside service" in panel(api, "breakers")  # without Redis, each process keeps its own
    assert metrics(api)['xgen_dependency_up{kind="core",name="Redis"}'] == 0


def test_details_and_a_breakers_error_are_in_the_viewers_language(own, server):
    api = own.client()
    api.run(Flow().add("call", "http.request", {"retry": {"times": 4, "delay": 0}}, url=server.on("/", 503)))

    def korean(name):
        return api.get(f"{api.url}/admin/ops/?panel={name}", headers={"Accept-Language": "ko"}).text

    assert "messages waiting" in checks(api)["Broker"]["detail"]
    assert "대기 중인 메시지" in korean("health") and "Embedded" not in korean("health")
    error = f"127.0.0.1:{server.port}의 응답: 503"
    wait_until(lambda: korean("breakers").count(error) == 2, "the breaker's row and its history")
