"""A client for the HTTP API that keeps every digit."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
from websockets.sync.client import ClientConnection, connect

from apps.common import exact_json
from devtools.processes import wait_until

ENDED = ("succeeded", "failed", "cancelled")
Json = dict[str, Any]
Thing = Json | str  # an object, or its id


def id_of(thing: Thing) -> str:
    return thing if isinstance(thing, str) else thing["id"]


class Client(httpx.Client):
    """`get`, `post` and the rest return the response; `call` checks it and returns its JSON.

    Paths are under /api/v1. For any other, give the whole address: `api.get(f"{api.url}/healthz")`.
    """

    def __init__(self, url: str, token: str = "", *, username: str = "", session_key: str = "") -> None:
        self.url, self.token, self.username, self.session_key = url, token, username, session_key
        self.authorization = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(
            base_url=f"{url}/api/v1",
            headers=self.authorization,
            timeout=120,
            trust_env=False,
            verify=False,  # plain HTTP: loading the certificates would only cost time
            event_hooks={"response": [_read_exactly]},
        )

    def build_request(self, method: str, url: Any, *, json: Any = None, **options: Any) -> httpx.Request:
        if json is not None:
            options["content"] = exact_json.dump_bytes(json)
            options["headers"] = {"Content-Type": "application/json", **(options.get("headers") or {})}
        return super().build_request(method, url, **options)

    def call(self, method: str, path: str, json: Any = None, /, **query: Any) -> Any:
        return _checked(self.request(method, path, json=json, params=query or None))

    def items(self, path: str, /, **query: Any) -> list[Json]:
        """Every page of a list."""
        page = self.call("GET", path, **query)
        found = page["items"]
        while page.get("next"):
            page = self.call("GET", path, **query, cursor=page["next"])
            found += page["items"]
        return found

    def upload(self, file: Path | str, content: bytes | str | None = None) -> str:
        """Upload a path, or a name and its content, and return the file's id."""
        if content is not None:
            return _checked(self.post("/files", files={"file": (str(file), content)}))["id"]
        with Path(file).open("rb") as stream:
            return _checked(self.post("/files", files={"file": (Path(file).name, stream)}))["id"]

    def create(self, flow: Json) -> str:
        return self.call("POST", "/workflows", flow)["id"]

    def publish(self, flow: Json | str) -> str:
        """Publish a new workflow, or the draft of the one with this id. Returns its id."""
        workflow = flow if isinstance(flow, str) else self.create(flow)
        self.call("POST", f"/workflows/{workflow}/publish", {})
        return workflow

    def start(self, flow: Json | str, /, **inputs: Any) -> Json:
        """Start a run of a published workflow's id, or of a new workflow. A `Path` input is uploaded."""
        return self._submit(flow, inputs, 0)

    def run(self, flow: Json | str, /, **inputs: Any) -> Json:
        """Like `start`, but returns the run once it has ended, however it ended."""
        run = self._submit(flow, inputs, 30)
        return run if run["status"] in ENDED else self.wait(run)

    def run_draft(self, flow: Json) -> Json:
        """Run a new workflow without publishing it, as the editor does."""
        return self.wait(self.call("POST", f"/workflows/{self.create(flow)}/draft/runs", {}, wait=30))

    def outputs(self, flow: Json | str, /, **inputs: Any) -> Json:
        run = self.run(flow, **inputs)
        assert run["status"] == "succeeded", run["error"]
        return run["outputs"]

    def _submit(self, flow: Json | str, inputs: Json, wait: int) -> Json:
        workflow = flow if isinstance(flow, str) else self.publish(flow)
        inputs = {name: self.upload(value) if isinstance(value, Path) else value for name, value in inputs.items()}
        return self.call("POST", f"/workflows/{workflow}/runs", {"inputs": inputs}, wait=wait)

    def wait(self, run: Thing, *statuses: str, timeout: float = 90) -> Json:
        """The run, once it has one of these statuses or has ended."""

        def reached() -> Json | None:
            now = self.call("GET", f"/runs/{id_of(run)}")
            return now if now["status"] in (*statuses, *ENDED) else None

        now = wait_until(reached, f"run {id_of(run)} to be {statuses or 'ended'}", timeout=timeout)
        assert not statuses or now["status"] in statuses, now
        return now

    def steps(self, run: Thing, **query: Any) -> list[Json]:
        return self.items(f"/runs/{id_of(run)}/steps", **query)

    def step(self, run: Thing, node: str, **query: Any) -> Json:
        """The node's latest step, with its data."""
        latest = max(step["number"] for step in self.steps(run, node=node, **query))
        return self.call("GET", f"/runs/{id_of(run)}/steps/{latest}")

    def events(self, run: Thing, after: str = "") -> Iterator[Json]:
        """The run's server-sent events as they come, each as `{id, event, data}`."""
        headers = {"Last-Event-ID": after} if after else {}
        with self.stream("GET", f"/runs/{id_of(run)}/events", headers=headers) as response:
            response.raise_for_status()
            fields: Json = {}
            # Not iter_lines, which also splits at the Unicode line separators that JSON leaves bare.
            rest = b""
            for chunk in response.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                for line in lines:
                    name, _, value = line.decode().partition(":")
                    fields[name] = value.strip()
                    if not line:
                        if "data" in fields:
                            data = exact_json.loads(fields["data"])
                            yield {"id": fields.get("id"), "event": fields.get("event"), "data": data}
                        fields = {}

    @contextlib.contextmanager
    def websocket(self, path: str, **options: Any) -> Iterator[ClientConnection]:
        options = {"additional_headers": self.authorization, "proxy": None, "max_size": None, **options}
        with connect(self.url.replace("http", "ws", 1) + path, open_timeout=60, **options) as socket:
            yield socket

    def socket_events(self, run: Thing, after: str = "") -> Iterator[Json]:
        """The same events from the websocket, up to `done`."""
        with self.websocket(f"/ws/runs/{id_of(run)}" + (f"?after={after}" if after else "")) as socket:
            event: Json = {}
            while event.get("event") != "done":
                yield (event := exact_json.loads(socket.recv(timeout=120)))


def _read_exactly(response: httpx.Response) -> None:
    response.json = lambda **_: exact_json.loads(response.content)  # type: ignore[method-assign]


def _checked(response: httpx.Response) -> Any:
    request = response.request
    assert response.is_success, f"{request.method} {request.url.path}: {response.status_code} {response.text[:3000]}"
    return response.json() if response.content else None
