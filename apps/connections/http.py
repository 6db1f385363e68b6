"""HTTP to the outside, behind the egress guard, a breaker and a rate limit, with typed failures."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote_plus, urlencode

from apps.common.errors import TransientError, Unavailable, UserError
from apps.common.lazy import load
from apps.connections import egress
from apps.connections.breakers import Dependency, protected
from apps.connections.egress import Endpoint
from apps.connections.opening import Opened
from apps.connections.responses import chunks as chunks
from apps.connections.responses import read as read
from apps.connections.responses import status_error

if TYPE_CHECKING:
    from aiohttp import ClientResponse, ClientSession
    from yarl import URL

MAX_REDIRECTS = 10
REDIRECTS = (301, 302, 303, 307, 308)
# Any other header may hold a credential, so it does not follow a redirect to another host.
HARMLESS_HEADERS = ("accept", "accept-language", "content-type", "range", "user-agent")
# A wrong length would spill into the next call on a shared socket, which may be another user's.
FRAMING_HEADERS = ("content-length", "transfer-encoding")


async def session(*, trusted: bool = False) -> "ClientSession":
    """A shared session behind the egress guard alone, with no cookies or cap. Prefer `request`.

    A trusted one reaches any address, so pass it `allow_redirects=False`.
    """
    return (await load("apps.connections.sessions")).shared(trusted)


def succeeded(status: int) -> bool:
    return status < 400


@asynccontextmanager
async def request(
    method: str,
    url: "str | URL",
    *,
    connection: Opened[Any] | None = None,
    headers: Mapping[str, str] | None = None,
    data: Any = None,
    accept: Callable[[int], bool] = succeeded,
    follow_redirects: bool = True,
) -> AsyncIterator["ClientResponse"]:
    """Make one call, following redirects, and yield the response to be read or streamed inside the block.

    With a `connection`, the address must be on its host, and its `Settings.credentials` are added.
    A status that `accept` refuses raises `status_error`. A reply cut off within the block is a `TransientError`.
    `data` is bytes or an aiohttp payload. There is no time limit here: the step has one.
    """
    await load("apps.connections.sessions")
    target, endpoint = parse_url(url)
    if connection:
        connection.require_endpoint(endpoint)
    first, acted, renewed = endpoint, False, False
    sending = {name: value for name, value in (headers or {}).items() if name.lower() not in FRAMING_HEADERS}
    for _ in range(MAX_REDIRECTS + 1):
        own = connection if endpoint == first else None
        try:
            async with _hop(method, target, endpoint, own, sending, data) as response:
                if (
                    response.status == 401
                    and own
                    and not renewed
                    and own.settings.renew(own, response.request_info.headers)
                ):
                    renewed = True
                    continue
                if not (follow_redirects and response.status in REDIRECTS and "Location" in response.headers):
                    if not accept(response.status):
                        raise await status_error(response, own)
                    yield response
                    return
        except TransientError as error:
            error.sent |= acted
            raise
        except Unavailable as error:
            if acted:
                raise TransientError(error.message, ko=error.ko, code=error.code) from error
            raise
        target, endpoint = parse_url(response.headers["Location"], base=target)
        if (response.status == 303 and method != "HEAD") or (response.status in (301, 302) and method == "POST"):
            method, data, acted = "GET", None, acted or method != "GET"
            sending = {name: value for name, value in sending.items() if not name.lower().startswith("content-")}
        if endpoint != first:
            sending = harmless(sending)
    raise UserError(
        f"{first.authority} redirected more than {MAX_REDIRECTS} times.",
        ko=f"{first.authority}에서 리디렉션이 {MAX_REDIRECTS}번을 넘었습니다.",
        code="http.redirects",
    )


def harmless(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() in HARMLESS_HEADERS}


def with_params(url: "URL", params: Mapping[str, Any]) -> "URL":
    """Set query parameters. The others keep their bytes, which some servers want in an encoding other than UTF-8."""
    if not params:
        return url
    kept = [pair for pair in url.raw_query_string.split("&") if unquote_plus(pair.partition("=")[0]) not in params]
    query = "&".join(filter(None, [*kept, urlencode(params, doseq=True, quote_via=quote)]))
    return type(url)(f"{url.with_query(None).with_fragment(None)}?{query}", encoded=True)


def parse_url(url: "str | URL", base: "URL | None" = None) -> tuple["URL", Endpoint]:
    from yarl import URL

    try:
        parsed = base.join(URL(url)) if base else URL(url)
        return parsed, Endpoint.of_url(str(parsed))
    except ValueError as error:
        shown = str(url)[:200]
        raise UserError(
            f"“{shown}” is not a web address. Write one that starts with https:// or http://.",
            ko=f"“{shown}”은(는) 웹 주소가 아닙니다. https:// 또는 http://로 시작하는 주소를 입력하세요.",
            code="http.bad_url",
            field="url",
        ) from error


@asynccontextmanager
async def _hop(
    method: str, url: "URL", endpoint: Endpoint, connection: Opened[Any] | None, headers: dict[str, str], data: Any
) -> AsyncIterator["ClientResponse"]:
    import aiohttp

    if connection:
        secret_headers, secret_query = await connection.settings.credentials(connection)
        replaced = {"host", *map(str.lower, secret_headers)}  # another Host could be another site at that address
        headers = {name: value for name, value in headers.items() if name.lower() not in replaced} | secret_headers
        url = with_params(url, secret_query)
    client = await session(trusted=bool(connection and connection.trusted))
    place = endpoint.authority
    async with protected(connection.dependency if connection else Dependency.host(endpoint)):
        try:
            try:
                response = await client.request(method, url, headers=headers, data=data, allow_redirects=False)
            except aiohttp.ClientSSLError as error:
                raise egress.insecure(place, error.os_error) from error
            except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
                raise egress.unreachable(place, error) from error
            except ValueError as error:
                raise egress.Refused(
                    f"The request cannot be sent: {error}", ko=f"요청을 보낼 수 없습니다: {error}", code="http.invalid"
                ) from error
            async with response:
                yield response
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError) as error:
            # The library's own text may quote the address with its credentials.
            reason = type(error).__name__
            raise TransientError(
                f"The reply from {place} was cut off or malformed ({reason}).",
                ko=f"{place}의 응답이 끊겼거나 올바르지 않습니다({reason}).",
                code="http.broken",
            ) from error
