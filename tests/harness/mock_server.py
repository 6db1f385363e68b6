"""A loopback HTTP server that answers from a script and remembers every request."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from apps.common import exact_json
from devtools.processes import wait_until


@dataclass
class Reply:
    """`body` is bytes, text, JSON data, or an iterator of bytes or text that is streamed."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    hold: threading.Event | None = None  # answers only once this is set


HANG_UP = Reply(status=0)


@dataclass
class Request:
    method: str
    target: str  # as it was sent
    headers: Message
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True))

    @property
    def json(self):
        return exact_json.loads(self.body)


class MockServer(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.port = self.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        self.requests = []
        self.most_at_once = 0
        self.closed = threading.Event()
        self._at_once = 0
        self._scripts = {}
        self._holds = []
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def on(self, path, *replies):
        """Answer `path` ("*" for any) with these in turn, and then with the last for ever. Returns its URL.

        Each is a `Reply`, a status, a body, or a function from the `Request` to one of those.
        """
        self._scripts[path] = list(replies) or [{"ok": True}]
        return self.url + path

    def hold(self):
        """An event for `Reply(hold=...)`, which is set at the latest when the server closes."""
        self._holds.append(threading.Event())
        return self._holds[-1]

    def seen(self, path=None):
        return [request for request in self.requests if path in (None, request.path)]

    def count(self, path=None):
        return len(self.seen(path))

    def wait_for(self, path=None, count=1):
        wait_until(lambda: self.count(path) >= count, f"{count} requests to {path}")
        return self.seen(path)

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            script = self._scripts.get(request.path) or self._scripts.get("*") or [404]
            reply = script.pop(0) if len(script) > 1 else script[0]
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            reply = reply(request) if callable(reply) else reply
            if not isinstance(reply, Reply):
                reply = Reply(status=reply) if isinstance(reply, int) else Reply(reply)
            self.closed.wait(reply.delay)
            if reply.hold:
                reply.hold.wait()
            return reply
        finally:
            with self._lock:
                self._at_once -= 1

    def __exit__(self, *_):
        self.close()

    def close(self):
        for event in [self.closed, *self._holds]:
            event.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):  # clients are cancelled and killed on purpose
            super().handle()

    def respond(self):
        reply = HANG_UP
        if not self.server.closed.is_set():
            reply = self.server.answer(Request(self.command, self.path, self.headers, self.read_body()))
        if not reply.status:
            self.close_connection = True
            return
        body, headers = reply.body, {"Content-Type": "text/plain; charset=utf-8"}
        if isinstance(body, Iterator):
            self.close_connection = True
            headers["Connection"] = "close"
        else:
            if not isinstance(body, str | bytes):
                body, headers["Content-Type"] = exact_json.dump_bytes(body), "application/json"
            headers["Content-Length"], body = len(_bytes(body)), [body]
        self.send_response(reply.status)
        for name, value in (headers | {name.title(): value for name, value in reply.headers.items()}).items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in [] if self.command == "HEAD" else body:
            self.wfile.write(_bytes(piece))

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = respond

    def read_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        pieces = []
        while size := int(self.rfile.readline(), 16):
            pieces.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(pieces)

    def log_message(self, *_):
        pass


def _bytes(piece):
    return piece.encode() if isinstance(piece, str) else piece
