"""The guard's connections, against the test's own loopback servers."""

import asyncio
import socket

import pytest
from django.test import override_settings

from apps.common.errors import TransientError, UserError
from apps.connections import egress, http
from tests.harness import Reply


async def get(url):
    async with http.request("GET", url) as response:
        return await http.read(response)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "127.1", "2130706433", "0x7f.1"])
async def test_loopback_is_refused_by_default_however_it_is_written(server, host):
    server.on("/")
    with override_settings(EGRESS_ALLOW=[]), pytest.raises(egress.Refused, match="XGEN_EGRESS_ALLOW"):
        await get(f"http://{host}:{server.port}/")
    assert server.count() == 0


async def test_every_redirect_is_checked(server, other_server):
    url = server.on("/", Reply(status=302, headers={"Location": other_server.on("/inner")}))
    with override_settings(EGRESS_ALLOW=[f"127.0.0.1:{server.port}"]):
        with pytest.raises(egress.Refused, match=str(other_server.port)):
            await get(url)
        with pytest.raises(egress.Refused):
            await (await http.session()).get(url)
    assert (server.count(), other_server.count()) == (2, 0)


async def test_the_address_that_was_checked_is_the_one_connected_to(server, monkeypatch):
    """The name gives an allowed address once, and from then on one that is not."""
    reached = []
    forbidden = await asyncio.start_server(lambda _, writer: reached.append(writer.close()), "127.0.0.2", server.port)
    answers = iter([["127.0.0.2", "127.0.0.1"]])

    async def look_up(host, port):
        return next(answers, ["127.0.0.2"])

    monkeypatch.setattr(egress, "_look_up", look_up)
    server.on("/", "allowed")
    async with forbidden:
        assert await get(f"http://localhost:{server.port}/") == b"allowed"
        with pytest.raises(egress.Refused):
            await egress.connect("localhost", server.port)
    assert reached == []


async def test_a_name_that_does_not_resolve_is_named(monkeypatch):
    async def not_found(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", not_found)
    with pytest.raises(TransientError, match=r"typo\.invalid was not found") as raised:
        await egress.resolve("typo.invalid", 443)
    assert not raised.value.sent


async def test_only_an_admins_connection_may_be_private(run_node, connect, server, other_server):
    url = server.on("/", "inside")
    server.on("/away", Reply(status=302, headers={"Location": other_server.on("/")}))
    by_admin, by_editor = [await connect("http", role, base_url=url, auth="none") for role in ("admin", "editor")]
    with override_settings(EGRESS_ALLOW=[]):
        assert (await run_node("http.request", connection=by_admin))["body"] == "inside"
        # None of these may borrow the socket that the admin's connection left open.
        for params in ({"connection": by_editor}, {"url": url}, {"connection": by_admin, "url": "/away"}):
            with pytest.raises(UserError, match="private address"):
                await run_node("http.request", **params)
    assert (server.count("/"), other_server.count()) == (1, 0)


async def test_every_node_that_takes_an_address_passes_the_guard(run_node, connect, server, mail_server):
    url = server.on("/hook")
    mail = await connect(role="editor", **mail_server.connection)
    model = await connect("openai", "editor", base_url=server.url, api_key="model-key")
    database = await connect("postgres", "editor", host="127.0.0.1", port=server.port, database="d", username="u")
    calls = {
        "database.query": {"connection": database, "query": "select 1"},
        "http.request": {"url": url},
        "grpc.call": {"address": f"127.0.0.1:{server.port}", "tls": False, "method": "a.B/C"},
        "chat.message": {"connection": await connect("chat_webhook", "editor", url=url), "text": "hi"},
        "email.send": {"connection": mail, "to": "a@example.com", "subject": "hi"},
        "llm.prompt": {"connection": model, "model": "m", "prompt": "hi"},
    }
    with override_settings(EGRESS_ALLOW=[]):
        for node, params in calls.items():
            with pytest.raises(UserError, match="private address"):
                await run_node(node, **params)
    with pytest.raises(UserError, match="not valid RSS"):
        await run_node("parse.rss", source=url)
    assert (server.count(), mail_server.messages) == (0, [])


async def test_no_proxy_or_cookie_is_picked_up(server, other_server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", other_server.url)
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)
    server.on("/", Reply(headers={"Set-Cookie": "session=someone-elses"}))
    for _ in range(2):
        await get(f"http://localhost:{server.port}/")
    assert [request.headers["Cookie"] for request in server.seen()] == [None, None]
    assert other_server.count() == 0


async def test_parallel_calls_do_not_queue_for_a_socket(server):
    hold = server.hold()
    url = server.on("/", Reply("ok", hold=hold))
    calls = asyncio.gather(*(get(url) for _ in range(150)))
    await asyncio.to_thread(server.wait_for, "/", 150)
    hold.set()
    assert set(await calls) == {b"ok"}
