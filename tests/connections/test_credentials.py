"""How a connection's secrets are sent, and where they never go."""

import base64
import itertools
from urllib.parse import parse_qs, quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.common.errors import UserError
from apps.common.redaction import encoded_forms
from apps.connections import secrecy
from apps.workflows.engine.typed_keys import take_out_keys
from tests.connections.conftest import unique
from tests.harness import Flow, Reply

SECRET = "marker+Zq9/se=cret&7"


@pytest.mark.parametrize(
    ("fields", "header", "query"),
    [
        ({"api_key": f" {SECRET}\n"}, ("Authorization", f"Bearer {SECRET}"), {}),
        ({"auth": "header", "key_name": "X-Key", "api_key": SECRET}, ("X-Key", SECRET), {}),
        ({"auth": "query", "key_name": "serviceKey", "api_key": SECRET}, ("X-Key", None), {"serviceKey": SECRET}),
        (
            {"auth": "basic", "username": "민아", "password": SECRET},
            ("Authorization", "Basic " + base64.b64encode(f"민아:{SECRET}".encode()).decode()),
            {},
        ),
    ],
)
async def test_each_way_to_sign_in_is_sent_and_its_echo_is_hidden(run_node, connect, server, fields, header, query):
    server.on("/v1/orders", lambda request: {"echo": f"{request.target} {request.headers[header[0]]}"})
    name = await connect("http", base_url=server.url + "/v1/", **fields)
    echo = str(await run_node("http.request", connection=name, url="/orders?a=1"))

    (request,) = server.seen()
    assert (request.headers[header[0]], request.query) == (header[1], {"a": "1", **query})
    assert "marker" not in echo and (header[1] or SECRET)[-12:] not in echo


async def test_an_oauth_token_is_fetched_once_and_hidden(run_node, connect, server, other_server):
    token_url = other_server.on("/token", {"access_token": "granted-token", "expires_in": "3600"})
    url = server.on("/", lambda request: request.headers["Authorization"])
    name = await connect("http", base_url=url, auth="oauth2", token_url=token_url, client_id="me", client_secret=SECRET)
    for _ in range(2):
        assert "granted-token" not in (await run_node("http.request", connection=name))["body"]

    assert [request.headers["Authorization"] for request in server.seen()] == ["Bearer granted-token"] * 2
    assert [parse_qs(request.body.decode())["client_secret"] for request in other_server.seen()] == [[SECRET]]


async def test_a_revoked_oauth_token_is_replaced_once_from_a_server_that_wants_basic(run_node, connect, server):
    numbers, good = itertools.count(1), ["Bearer token-1"]
    basic = "Basic " + base64.b64encode(f"me:{quote(SECRET, safe='')}".encode()).decode()

    def grant(request):
        allowed = request.headers["Authorization"] == basic and b"client_secret" not in request.body
        return {"access_token": f"token-{next(numbers)}", "expires_in": None} if allowed else 401

    url = server.on("/", lambda request: request.json if request.headers["Authorization"] in good else 401)
    fields = {"token_url": server.on("/token", grant), "client_id": "me", "client_secret": SECRET}
    call = {"connection": await connect("http", base_url=url, auth="oauth2", **fields), "method": "POST", "body": [1]}
    await run_node("http.request", **call)

    good[0] = "Bearer token-2"
    assert (await run_node("http.request", **call))["body"] == [1]
    good.clear()
    with pytest.raises(UserError, match="401"):
        await run_node("http.request", **call)
    assert [request.headers["Authorization"][-1] for request in server.seen("/")] == list("11223")


@given(st.lists(st.integers(0, 60), max_size=4))
async def test_a_secret_is_redacted_wherever_a_stream_is_cut(cuts):
    content = f"start {SECRET} middle {SECRET}".encode()

    async def chunks():
        for start, end in itertools.pairwise([0, *sorted(cuts), None]):
            yield content[start:end]

    pieces = [piece async for piece in secrecy.redact_stream(chunks(), encoded_forms([SECRET]))]
    assert b"".join(pieces) == b"start [redacted] middle [redacted]"


async def test_an_echo_is_hidden_in_a_download_too(run_flow, connect, server):
    url = server.on("/", lambda request: [request.headers["Authorization"]])
    name = await connect("http", base_url=url, api_key=SECRET)
    flow = Flow().add("get", "http.request", connection=name, response="file")
    await run_flow(flow.add("put", "http.request", method="PUT", url=server.on("/copy"), body="{{ get.body }}"))
    assert server.seen("/copy")[0].json == ["Bearer [redacted]"]


async def test_a_node_cannot_choose_the_site_or_the_length(run_node, connect, server):
    name = await connect("http", base_url=server.on("/"), api_key=SECRET)
    headers = {"Host": "other.example.com", "Content-Length": 1}
    await run_node("http.request", method="PUT", connection=name, headers=headers, body="whole")
    assert [(seen.headers["Host"], seen.body) for seen in server.seen()] == [(f"127.0.0.1:{server.port}", b"whole")]


async def test_credentials_go_to_no_other_host(run_node, connect, server, other_server):
    elsewhere = other_server.on("/")
    name = await connect("http", base_url=server.url, auth="header", key_name="X-Key", api_key=SECRET)
    with pytest.raises(UserError, match="so it is not sent to"):
        await run_node("http.request", connection=name, url=elsewhere)

    server.on("/first", Reply(status=302, headers={"Location": "/second"}))
    server.on("/second", Reply(status=302, headers={"Location": elsewhere}))
    await run_node("http.request", connection=name, url="first", headers={"X-Own": "typed", "Accept": "text/csv"})

    assert [request.headers["X-Key"] for request in server.seen()] == [SECRET] * 2
    (away,) = other_server.seen()
    assert (away.headers["X-Key"], away.headers["X-Own"], away.headers["Accept"]) == (None, None, "text/csv")


def test_a_secret_that_a_server_echoes_is_stored_nowhere(xgen, api, server):
    name = unique()
    made = api.call("POST", "/connections", {"name": name, "kind": "http", "base_url": server.url, "api_key": SECRET})

    def echo(status, padding=0):
        return lambda request: Reply(
            {"padding": "x" * padding, "got": request.headers["Authorization"], "url": quote(SECRET, safe="")},
            status,
            {"X-Echo": request.headers["Authorization"]},
        )

    server.on("/", echo(401))
    flow = Flow().add("fine", "http.request", connection=name, url=server.on("/fine", echo(200)))
    flow.add("code", "python", code="print(body)\nbody", inputs={"body": "{{ fine.body }}"})
    # The padding puts the secret across the end of the quoted part.
    flow.add("bad", "http.request", {"retry": 0}, connection=name, url=server.on("/bad", echo(500, 460)))
    workflow = api.publish(flow)
    run = api.run(workflow)

    assert run["status"] == "failed" and server.seen("/bad")[0].headers["Authorization"] == f"Bearer {SECRET}"
    seen = [made, run, list(api.events(run)), api.call("GET", f"/workflows/{workflow}/export"), xgen.log]
    seen += [api.step(run, node) for node in ("fine", "code", "bad")]
    seen += [api.items("/connections"), api.call("POST", f"/connections/{made['id']}/test", {})]
    seen += [xgen.sql(f"select * from {table}") for table in TABLES]
    assert "marker" not in str(seen)


@pytest.mark.profile("embedded")
def test_a_key_typed_into_a_node_is_sent_but_neither_stored_in_steps_nor_exported(xgen, api, server):
    url = server.on("/", lambda request: {"echo": f"{request.target} {request.headers['Authorization']}", "n": "1234"})
    headers = {"Authorization": f"Bearer {SECRET}", "X-Api-Key": "1234", "X-Auth-Token": "{{ 'comp' + 'uted' }}"}
    flow = Flow().add("get", "http.request", url=f"{url}?serviceKey=marker%2Bin-url&key=seoul", headers=headers)
    workflow = api.publish(flow.output(body="{{ get.body }}"))

    run = api.run(workflow)

    (request,) = server.seen()
    assert (request.query["serviceKey"], request.headers["Authorization"]) == ("marker+in-url", f"Bearer {SECRET}")
    assert run["outputs"]["body"] == {"echo": "/?serviceKey=[redacted]&key=seoul Bearer [redacted]", "n": "1234"}
    assert {value.split()[-1] for value in api.step(run, "get")["inputs"]["headers"].values()} == {"[redacted]"}
    exported = api.call("GET", f"/workflows/{workflow}/export")
    assert "marker" not in str([exported, xgen.sql("select * from workflows_step")])
    assert exported["nodes"][1]["params"]["headers"]["X-Auth-Token"] == headers["X-Auth-Token"]
    assert "A key was left out" in api.post("/workflows", json=exported).text


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("https://mina:p%40ss@erp.example.com/a:b@c", "https://mina:[redacted]@erp.example.com/a:b@c"),
        ("https://hooks.slack.com/services/T1/B2/xyz", "https://hooks.slack.com/services/T1/B2/[redacted]"),
        ("/list?key=AIzaSy0123456789abc&page=2#top", "/list?key=[redacted]&page=2#top"),
        ('{"client_secret": "a\\"b", "id": "c"}', '{"client_secret": "[redacted]", "id": "c"}'),
        ({"login": {"password": 1234, "age": 7}}, {"login": {"password": "[redacted]", "age": 7}}),
        ("http://erp.example.com:8080/?token=ethereum&pageToken=0123456789abcdefg&sort_key=amount", None),
        ({"Idempotency-Key": "order-0123456789abc", "Authorization": "Bearer {{ login.body.token }}"}, None),
    ],
)
def test_typed_keys_are_told_from_data(typed, kept):
    assert take_out_keys({"url": typed}, ["url"])[0] == {"url": kept or typed}


@pytest.mark.parametrize("key", ["none", "postgres", "123456"])
async def test_a_plain_secret_is_hidden_as_a_credential_and_left_alone_as_data(run_node, connect, server, key):
    name, data = await connect("http", base_url=server.url, api_key=key), {"text": key, "order": f"20{key}"}
    server.on("/", lambda request: {"got": request.headers["Authorization"], "apiKey": key, **data})
    server.on("/bad", Reply(f"Wrong key {key}, not {key}s.", 401))

    body = (await run_node("http.request", connection=name))["body"]

    assert body == {"got": "Bearer [redacted]", "apiKey": "[redacted]", **data}
    with pytest.raises(UserError, match=rf"Wrong key \[redacted\], not {key}s"):
        await run_node("http.request", connection=name, url="/bad")


TABLES = [
    "connections_connection",
    "connections_breakertransition",
    "accounts_auditentry",
    "workflows_run",
    "workflows_step",
]
