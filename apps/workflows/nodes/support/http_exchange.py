"""One request of the HTTP node, and its response as plain data."""

import asyncio
import mimetypes
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from django.conf import settings

from apps.common import exact_json
from apps.common.redaction import redact
from apps.connections import charsets, http, secrecy
from apps.connections.opening import Opened
from apps.workflows.nodes.support.documents import MAX_BYTES, off_loop, parse_json
from apps.workflows.nodes.support.http_bodies import as_text, encode_body, flatten
from apps.workflows.sdk import Context, File

if TYPE_CHECKING:
    from aiohttp import ClientResponse
    from yarl import URL

    from apps.workflows.nodes.http_request import Params


@dataclass(frozen=True)
class Request:
    url: "URL"
    headers: dict[str, str]
    body: Any
    form: dict[str, Any]


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    body: Any
    size: int
    url: "URL"
    next_link: str | None


def prepare(params: "Params", connection: Opened[Any] | None) -> Request:
    address = params.url.strip()
    if connection and not address.lower().startswith(("http://", "https://")):
        base, _, base_query = connection.settings.base_url.partition("?")
        path, _, query = address.partition("?")
        address = f"{base.rstrip('/')}/{path.lstrip('/')}" if path else base
        address += "?" + "&".join(filter(None, [base_query, query]))
    url = http.with_params(http.parse_url(address)[0], flatten(params.query))
    headers = {name.strip(): as_text(value) for name, value in params.headers.items() if value is not None}
    return Request(url, headers, params.body, params.form)


@dataclass(frozen=True)
class Exchange:
    params: "Params"
    ctx: Context
    connection: Opened[Any] | None

    async def send(self, request: Request) -> Reply:
        params = self.params
        data, headers = await encode_body(params, request, self.ctx.files)
        async with http.request(
            params.method,
            request.url,
            connection=self.connection,
            headers=headers,
            data=data,
            accept=lambda status: params.accept_errors or http.succeeded(status),
            follow_redirects=params.follow_redirects,
        ) as response:
            reading = self._reading(response)
            content = b"" if reading == "file" else await http.read(response, MAX_BYTES)
            body = await self._download(response) if reading == "file" else None
        if reading != "file":
            body = await off_loop(len(content), _parse, content, reading, params.encoding or response.charset)
        links = response.links if params.paging == "link" else {}
        next_link = str(links["next"]["url"]) if "next" in links else None
        return Reply(response.status, _headers(response), body, len(content), response.url, next_link)

    def _reading(self, response: "ClientResponse") -> str:
        kind = response.content_type if "Content-Type" in response.headers else "text/plain"
        if response.method == "HEAD" or response.status in (204, 304):
            return "json"
        if response.status >= 300:
            return "json or text"
        if self.params.response != "auto":
            return self.params.response
        if kind.endswith(("/json", "+json")):
            return "json"
        disposition = response.content_disposition
        if self.params.paging == "none" and disposition and disposition.type == "attachment":
            return "file"
        textual = kind.startswith("text/") or kind.endswith(("/xml", "+xml", "javascript", "urlencoded", "ndjson"))
        return "text" if textual or response.content_length == 0 else "file"

    async def _download(self, response: "ClientResponse") -> File:
        limit = min(self.params.max_file_mb * 2**20, settings.MAX_UPLOAD_BYTES)
        hidden = self.connection.hidden if self.connection else ()
        name = redact(_file_name(response), hidden)
        with self.ctx.files.scratch() as folder:
            with (folder / "download").open("wb") as file:
                async for chunk in secrecy.redact_stream(http.chunks(response, limit), hidden):
                    await asyncio.to_thread(file.write, chunk)
            return await self.ctx.files.save(folder / "download", name, response.content_type)


def _parse(content: bytes, reading: str, charset: str | None) -> Any:
    if reading == "json":
        return parse_json(charsets.decode(content, charset or "utf-8")) if content.strip() else None
    if reading == "text":
        return charsets.decode(content, charset)
    # The body of an error: whatever it is, the status must get through.
    text = charsets.decode_loosely(content, charset)
    try:
        return exact_json.loads(text)
    except exact_json.DecodeError:
        return text


def _headers(response: "ClientResponse") -> dict[str, str]:
    return {name.lower(): _readable(", ".join(response.headers.getall(name))) for name in response.headers}


def _readable(header: str) -> str:
    """aiohttp keeps bytes that are not UTF-8 as lone surrogates, which cannot be stored."""
    return header.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _file_name(response: "ClientResponse") -> str:
    given = response.content_disposition and response.content_disposition.filename
    name = PurePosixPath(_readable(unquote(given or response.url.name)).replace("\\", "/")).name or "download"
    return name if "." in name else name + (mimetypes.guess_extension(response.content_type) or "")
