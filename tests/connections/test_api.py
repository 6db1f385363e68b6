import pytest

from tests.connections.conftest import unique
from tests.harness import Flow


@pytest.fixture(scope="module")
def mina(xgen):
    return xgen.client("editor", "connections-mina")


@pytest.fixture(scope="module")
def jun(xgen):
    return xgen.client("editor", "connections-jun")


def web_api(url, **fields):
    return {"name": unique(), "kind": "http", "base_url": url, "api_key": "first-key", **fields}


def share(owner, connection, user, level):
    shares = [{"user": user.call("GET", "/auth/me")["user"]["id"], "level": level}] if level else []
    owner.call("PUT", f"/shares/connection/{connection['id']}", {"shares": shares})


def test_a_change_keeps_the_secret_unless_the_host_changes(mina, server, other_server):
    made = mina.call("POST", "/connections", web_api(server.on("/")))
    path = f"/connections/{made['id']}"
    changed = mina.call("PATCH", path, {"base_url": server.on("/v2"), "rate_limit": 600})
    assert (changed["secrets_set"], changed["rate_limit"], "api_key" in changed["settings"]) == (
        ["api_key"],
        600,
        False,
    )
    assert mina.call("POST", f"{path}/test", {})["ok"]
    assert server.seen("/v2")[0].headers["Authorization"] == "Bearer first-key"

    elsewhere = other_server.on("/")
    for moved in ({"base_url": elsewhere}, {"base_url": server.url.replace("http", "https")}, {"token_url": elsewhere}):
        for response in (mina.patch(path, json=moved), mina.post(f"{path}/test", json=moved)):
            assert (response.status_code, response.json()["error"]["field"]) == (422, "api_key")
    assert other_server.count() == 0

    mina.call("PATCH", path, {"base_url": elsewhere, "api_key": "second-key"})
    mina.call("POST", f"{path}/test", {})
    assert other_server.seen()[0].headers["Authorization"] == "Bearer second-key"
    mina.call("DELETE", path)
    assert mina.get(path).status_code == 404


def test_an_editor_who_moves_an_admins_connection_loses_its_trust(api, mina, server, other_server):
    made = api.call("POST", "/connections", web_api(server.url))
    share(api, made, mina, "edit")
    path = f"/connections/{made['id']}"
    assert mina.call("PATCH", path, {"rate_limit": 5})["trusted"]
    assert not mina.call("PATCH", path, {"base_url": other_server.url, "api_key": "own-key"})["trusted"]


def test_access_is_checked_each_time_it_is_used(mina, jun, server):
    made = mina.call("POST", "/connections", web_api(server.on("/")))
    path = f"/connections/{made['id']}"
    workflow = jun.create(Flow().add("call", "http.request", connection=made["name"]))
    assert jun.post(f"/workflows/{workflow}/publish").json()["error"]["code"] == "connection.not_found"
    assert (jun.get(path).status_code, jun.post(f"{path}/test", json={}).status_code) == (404, 404)

    share(mina, made, jun, "use")
    assert jun.run(jun.publish(workflow))["status"] == "succeeded"
    assert jun.call("GET", path)["settings"] == {}
    changes = {"base_url": server.url + "/other"}
    refused = [jun.patch(path, json=changes), jun.post(f"{path}/test", json=changes), jun.delete(path)]
    assert [response.status_code for response in refused] == [403] * 3

    share(mina, made, jun, None)
    assert jun.run(workflow)["error"]["code"] == "connection.not_found"
    assert server.count() == 1


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"kind": "ftp"}, "kind"),
        ({"base_url": "example.com"}, "base_url"),
        ({"base_url": "https://me:first-key@example.com"}, "base_url"),
        ({"base_url": None}, "base_url"),
        ({"api_key": ""}, "api_key"),
        ({"api_key": "first-key\nX-B: 1"}, "api_key"),
        ({"apikey": "first-key"}, "apikey"),
        ({"rate_limit": 0}, "rate_limit"),
        ({"name": " "}, "name"),
    ],
)
def test_a_bad_connection_names_its_field_and_echoes_no_secret(mina, server, fields, field):
    response = mina.post("/connections", json=web_api(server.url, **fields))
    assert (response.status_code, response.json()["error"]["field"]) == (422, field)
    assert "first-key" not in response.text


@pytest.mark.parametrize(
    ("fields", "field", "message"),
    [
        (
            {"base_url": "localhost:11434"},
            "base_url",
            "“기본 URL”: https:// 또는 http://로 시작하는 전체 주소를 입력하세요.",
        ),
        ({"prices": [{"input": 1}]}, "prices.0.output", "“요금”: 값이 필요합니다."),
        ({"prices": [{"input": -1, "output": 1}]}, "prices.0.input", "“요금”: 0 이상이어야 합니다."),
    ],
)
def test_a_bad_field_is_explained_in_korean_too(mina, fields, field, message):
    error = mina.post("/connections", json={"name": unique(), "kind": "openai", **fields}).json()["error"]
    assert (error["field"], error["message_ko"]) == (field, message)


def test_a_name_is_taken_once(mina, jun, server):
    mina.call("POST", "/connections", body := web_api(server.url))
    assert jun.post("/connections", json=body).status_code == 409


def test_the_test_button_tells_what_is_wrong_and_saves_nothing(mina, server, closed_port):
    refused = mina.call("POST", "/connections/test", body := web_api(server.on("/", 401)))
    down = mina.call("POST", "/connections/test", web_api(f"http://127.0.0.1:{closed_port}"))
    assert (refused["ok"], refused["error"]["code"]) == (False, "http.401")
    assert "Connection refused" in down["error"]["message"]
    assert body["name"] not in [connection["name"] for connection in mina.items("/connections")]


def test_every_field_of_every_kind_has_both_languages(api):
    kinds = api.items("/connection-kinds")
    assert {"http", "smtp", "chat_webhook", "grpc"} <= {kind["kind"] for kind in kinds}
    assert all(len(field["x-ui"]["title"]) == 2 for kind in kinds for field in kind["form"]["properties"].values())


def test_a_rename_breaks_no_workflow_and_a_delete_names_those_that_it_would(xgen, api, server):
    mina, fields = xgen.client("editor", unique()), {"kind": "http", "base_url": server.on("/", "ok"), "auth": "none"}
    first, second, third = (unique('연결 "1"') for _ in range(3))
    path = "/connections/" + mina.call("POST", "/connections", {"name": first, **fields})["id"]
    flow = Flow().add("get", "http.request", connection=first).output(body="{{ get.body }}")
    workflow = mina.publish({**flow, "name": "Orders"})
    api.create({**flow, "name": "Private"})

    for name in (second, third):
        mina.call("PATCH", path, {"name": name})

    assert mina.outputs(mina.publish(workflow)) == {"body": "ok"}
    assert api.post("/connections", json={"name": first, **fields}).status_code == 409
    api.call("POST", "/connections", {"name": second, **fields})
    assert mina.call("GET", path)["former_names"] == [first]
    assert "2 of the workflows and collections: “Orders”, …." in mina.delete(path).json()["error"]["message"]
    mina.call("DELETE", path, force=True)
    assert mina.run(workflow)["error"]["code"] == "connection.not_found"
