"""A scripted model on loopback that speaks the wire formats of OpenAI, Anthropic and Gemini.

    with ModelServer() as model:
        api.post("/api/v1/connections", json=model.connection())
        model.script(Fail(429), Say("Hello"))                  # the next two calls
        model.respond = lambda asked: Say(asked.prompt.upper())  # all others

Unscripted, it fills in the schema if there is one, and otherwise repeats the prompt.
"""

import asyncio
import json
import threading
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web

from tests.agents.model_formats import FORMATS, Asked

API_KEY = "sk-marker-5f1c9a7e"
MODEL = "scripted-1"


@dataclass
class Say:
    """An answer. A dict is sent as JSON text; a list or a generator gives the stream's pieces."""

    text: object = ""
    calls: list = field(default_factory=list)  # of (tool name, arguments)
    ending: str = (
        "complete"  # truncated, refused, error (an error event), cut (the socket closes) or stop (no last event)
    )
    delay: float = 0  # before the first piece
    pace: float = 0  # between pieces
    hold: threading.Event | None = None  # the ending waits for it
    usage: tuple | None = (10, 5)

    def pieces(self):
        text = json.dumps(self.text, ensure_ascii=False) if isinstance(self.text, dict) else self.text
        return [text[start : start + 24] for start in range(0, len(text), 24)] if isinstance(text, str) else text


@dataclass
class Fail:
    status: int
    message: str = "Scripted failure."
    code: str | None = None
    retry_after: float | None = None


def example_of(schema):
    if "anyOf" in schema:
        return example_of(schema["anyOf"][0])
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: example_of(inner) for name, inner in schema["properties"].items()}
    if schema.get("format") == "date":
        return "2026-01-02"
    return {"string": "example", "number": 1.5, "integer": 1, "boolean": True, "array": []}[schema["type"]]


def repeat_or_fill(asked):
    return Say(example_of(asked.schema) if asked.schema else f"You said: {asked.prompt}")


class ModelServer:
    def __init__(self, port=0):
        self.port = port
        self.reset()

    def reset(self):
        self.respond = repeat_or_fill
        self.requests: list[Asked] = []
        self.in_flight = self.peak = self.abandoned = 0
        self._script = deque()

    def script(self, *answers):
        self._script.extend(answers)

    def connection(self, kind="openai", name="model", **more):
        """The body of POST /api/v1/connections."""
        base_url = f"http://127.0.0.1:{self.port}/{kind}"
        return {"name": name, "kind": kind, "base_url": base_url, "api_key": API_KEY, **more}

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=64 * 2**20)
        app.router.add_get("/{kind}/models", self._list)
        app.router.add_post("/{kind:openai}/chat/completions", self._answer)
        app.router.add_post("/openai/embeddings", self._embed)
        app.router.add_post("/{kind:anthropic}/messages", self._answer)
        app.router.add_post("/{kind:gemini}/models/{model}:streamGenerateContent", self._answer)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=1024).start()
        self.port = self._runner.addresses[0][1]

    async def _list(self, request):
        wire = FORMATS[request.match_info["kind"]]
        if (key := wire.key(request.headers)) != API_KEY:
            return self._failure(wire, Fail(401, f"Incorrect API key provided: {key}"))
        return web.json_response(wire.models([MODEL, "scripted-2"]))

    async def _embed(self, request):
        """Texts with the same letters are near."""
        texts = (await request.json())["input"]
        vectors = [[sum(ord(letter) % 64 == axis for letter in text) for axis in range(64)] for text in texts]
        return web.json_response({"data": [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]})

    def _failure(self, wire, fail):
        body, headers = wire.failure(fail)
        return web.json_response(body, status=fail.status, headers=headers)

    async def _answer(self, request):
        wire = FORMATS[request.match_info["kind"]]
        if (key := wire.key(request.headers)) != API_KEY:
            return self._failure(wire, Fail(401, f"Incorrect API key provided: {key}"))
        try:
            asked = wire.parse(await request.json(), request)
        except (AssertionError, KeyError) as error:
            return self._failure(wire, Fail(400, f"Not in the documented format: {error!r}"))
        self.requests.append(asked)
        answer = self._script.popleft() if self._script else self.respond(asked)
        if isinstance(answer, Fail):
            return self._failure(wire, answer)
        self.in_flight += 1
        self.peak = max(self.peak, self.in_flight)
        try:
            return await self._stream(request, wire, answer)
        except (asyncio.CancelledError, ConnectionError):
            self.abandoned += 1
            raise
        finally:
            self.in_flight -= 1

    async def _stream(self, request, wire, say):
        await asyncio.sleep(say.delay)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await response.write(wire.opening(say))
        for piece in say.pieces():
            await response.write(wire.piece(say, piece))
            if say.pace:
                await asyncio.sleep(say.pace)
        while say.hold and not say.hold.is_set():  # noqa: ASYNC110 (another thread sets it)
            await asyncio.sleep(0.01)
        if say.ending == "cut":
            request.transport.close()
        elif say.ending != "stop":
            await response.write_eof(wire.error_event() if say.ending == "error" else wire.closing(say))
        return response
