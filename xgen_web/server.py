"""Daphne, made to refuse an oversized body early, keep uploads out of memory, and wait for slow readers."""

import asyncio
import io
import tempfile
from typing import Any

from daphne.http_protocol import WebRequest
from daphne.server import Server, twisted_loop
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from apps.common.errors import TooLarge
from xgen_web.api import error_response
from xgen_web.api_handler import SPOOLED_BODY
from xgen_web.asgi import application

loop: asyncio.AbstractEventLoop = twisted_loop

MAX_UNSENT_BYTES = 4 * 2**20
LINGER_SECONDS = 5  # a client that is still sending must have time to read its refusal


class LimitedRequest(WebRequest):
    spooled: Any = None
    refused = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, parsePOSTFormSubmission=False, **options)

    def gotLength(self, length: int | None) -> None:
        self.content = io.BytesIO()
        self.room = self.limit = settings.MAX_JSON_BYTES
        if (self.getHeader(b"content-type") or b"").startswith(b"multipart/") and self.channel._path.startswith(
            b"/api/"
        ):
            self.spooled = tempfile.TemporaryFile(dir=settings.SCRATCH_DIR)  # noqa: SIM115
            self.limit = settings.MAX_UPLOAD_BYTES
            self.room = self.limit + 2**16  # for the form around the file
        if length and length > self.room:
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:
        self.room -= len(data)
        if self.room < 0:
            self._refuse()
        if not self.refused:
            (self.spooled or self.content).write(data)

    def _refuse(self) -> None:
        if not self.refused:
            self.refused, megabytes = True, f"{self.limit / 2**20:g} MB"
            body = error_response(
                TooLarge(f"The request is over {megabytes}.", ko=f"요청이 {megabytes}를 넘습니다.")
            ).content
            head = b"HTTP/1.1 413 Content Too Large\r\nContent-Type: application/json\r\nConnection: close\r\n"
            self.transport.write(head + b"Content-Length: %d\r\n\r\n" % len(body) + body)
            loop.call_later(LINGER_SECONDS, self.transport.loseConnection)

    def process(self) -> Any:
        return self.transport.loseConnection() if self.refused else super().process()


class WebServer(Server):
    def __init__(self, host: str, port: int) -> None:
        interface = host.replace(":", r"\:")
        endpoint = f"{'tcp6' if ':' in host else 'tcp'}:{port}:interface={interface}:backlog=2048"
        super().__init__(application, [endpoint], request_buffer_size=2**20, websocket_max_message_size=2**16)
        self.abort_start = True  # Twisted works on our asyncio loop, which we run ourselves
        self.failure = ""

    def start(self) -> None:
        self.run()
        if self.failure:
            raise ImproperlyConfigured(f"{self.failure} Choose another with --port.")
        # After its default of 1 s it resets the socket, and a slow client loses the last events.
        self.ws_factory.setProtocolOptions(closeHandshakeTimeout=60)
        build = self.http_factory.buildProtocol

        def build_limited(address: Any) -> Any:
            protocol = build(address)
            protocol.requestFactory = LimitedRequest
            return protocol

        self.http_factory.buildProtocol = build_limited
        self.http_factory.log = lambda request: None  # Twisted would format an access line that nobody reads

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self.port = port

    def listen_error(self, failure: Any) -> None:
        self.failure = failure.getErrorMessage()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if spooled := getattr(protocol, "spooled", None):
            spooled.seek(0)
            scope[SPOOLED_BODY] = spooled
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "websocket.send":
            # The limit is meant for what clients send, but Autobahn applies it both ways. Sending does not yield.
            protocol.maxMessagePayloadSize = 0
            try:
                await super().handle_reply(protocol, message)
            finally:
                protocol.maxMessagePayloadSize = self.websocket_max_message_size
        else:
            await super().handle_reply(protocol, message)
        if message.get("more_body") or message["type"] == "websocket.send":
            while (transport := protocol.transport) and transport.connected and _unsent(transport) > MAX_UNSENT_BYTES:  # noqa: ASYNC110
                await asyncio.sleep(0.005)


def _unsent(transport: Any) -> int:
    return len(transport.dataBuffer) - transport.offset + transport._tempDataLen
