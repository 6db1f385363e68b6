"""The outbound proxy. Every server is the test's own, and 127.0.0.2 stands in for a public address."""

import asyncio
import contextlib

import pytest
from django.test import override_settings

from apps.common.errors import TransientError, UserError
from apps.connections import addresses, egress, http, sessions
from tests.connections.test_egress import get
from tests.harness import Reply

NAMES = {"public.test": "127.0.0.2", "inner.test": "127.0.0.1", "localhost": "127.0.0.2"}


class Proxy:
    """Whatever it is asked for, it connects to `port` on loopback."""

    def __init__(self, port):
        self.port, self.asked, self.answer = port, [], b"200 OK"

    async def serve(self, reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        self.asked.append(head.split()[1].rpartition(":")[0])
        answer = self.answer if "Proxy-Authorization: Basic bWluYTpwQHNz\r\n" in head else b"407 Sign in"
        writer.write(b"HTTP/1.1 %b\r\n\r\n" % answer)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))


async def copy(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while chunk := await reader.read(2**16):
            writer.write(chunk)


@pytest.fixture
async def proxy(server, monkeypatch):
    async def look_up(host, port):
        if host not in NAMES:
            raise TransientError(f"The host {host} was not found.", code="egress.unknown_host", sent=False)
        return [NAMES[host]]

    monkeypatch.setattr(egress, "_look_up", look_up)
    monkeypatch.setattr(addresses, "is_public", lambda address: str(address) == "127.0.0.2")
    proxy = Proxy(server.port)
    await sessions.close()
    async with await asyncio.start_server(proxy.serve, "127.0.0.1", 0) as listening:
        url = f"http://mina:p%40ss@127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        with override_settings(EGRESS_PROXY=url, EGRESS_ALLOW=["*.listed.test"]):
            yield proxy
        await sessions.close()


async def test_the_proxy_gets_the_checked_address_or_a_name_that_an_admin_chose(proxy, server, run_node, connect):
    server.on("/", "outside")
    name = await connect("http", base_url=f"http://chosen.test:{server.port}", auth="none")

    assert await get(f"http://public.test:{server.port}/") == b"outside"
    assert await get(f"http://api.listed.test:{server.port}/") == b"outside"
    assert (await run_node("http.request", connection=name))["body"] == "outside"

    assert proxy.asked == ["127.0.0.2", "api.listed.test", "chosen.test"]
    assert server.seen()[0].headers["Host"] == f"public.test:{server.port}"
    assert server.seen()[0].headers["Proxy-Authorization"] is None


async def test_the_proxy_is_no_way_around_the_guard(proxy, server):
    server.on("/", Reply(status=302, headers={"Location": f"http://inner.test:{server.port}/inner"}))

    for host in ("inner.test", "127.0.0.1", "public.test"):
        with pytest.raises(egress.Refused, match="private address"):
            await get(f"http://{host}:{server.port}/")
    with pytest.raises(egress.Refused, match="XGEN_EGRESS_ALLOW"):
        await get(f"http://known-only-to-the-proxy.test:{server.port}/")

    assert (proxy.asked, server.count("/inner")) == (["127.0.0.2"], 0)


async def test_an_allowed_private_host_is_reached_directly(proxy, server):
    server.on("/", "inside")
    with override_settings(EGRESS_ALLOW=["inner.test"]):
        assert (await get(f"http://inner.test:{server.port}/"), proxy.asked) == (b"inside", [])


@pytest.mark.parametrize(("answer", "error"), [(b"403 Forbidden", UserError), (b"502 Bad Gateway", TransientError)])
async def test_the_proxys_refusal_is_named(proxy, server, answer, error):
    proxy.answer = answer
    with pytest.raises(error, match=f"proxy.*{answer.decode()}"):
        await get(f"http://public.test:{server.port}/")


async def test_the_certificate_is_checked_against_the_name_through_the_tunnel(proxy, server_tls, authority):
    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nsecure")
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=server_tls) as secure:
        proxy.port = secure.sockets[0].getsockname()[1]
        with pytest.raises(egress.Refused, match="No secure connection"):
            await get(f"https://localhost:{proxy.port}/")
        authority.configure_trust((await http.session()).connector.tls)

        assert await get(f"https://localhost:{proxy.port}/") == b"secure"
        with pytest.raises(egress.Refused, match="mismatch"):
            await get(f"https://public.test:{proxy.port}/")
