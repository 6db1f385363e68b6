"""The routes of routes.txt, and how to call each."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from websockets.exceptions import InvalidStatus

from tests.accounts.world import rpc


class Route(NamedTuple):
    rule: str
    method: str
    path: str
    body: str = ""

    @property
    def key(self):
        path = self.path.partition("?")[0]
        method = "POST" if self.method == "FILE" else self.method
        return method, shape(path if self.method == "TOOL" else path[1:] if path[0] == "~" else f"/api/v1{path}")


def shape(path):
    return re.sub(r"\{[\w:]+\}|<[^>]+>|[0-9a-f]{32}", "*", path)


LINES = Path(__file__).with_name("routes.txt").read_text().splitlines()
ROUTES = [Route(*line.split(maxsplit=3)) for line in LINES if line and line[0] != "#"]


def ask(world, client, route, headers=None):
    """The answer's status and text."""
    path, body = world.fill(route.path), json.loads(world.fill(route.body)) if route.body else None
    if route.method == "WS":
        try:
            with client.websocket(path[1:]) as socket:
                return 200, socket.recv(timeout=60)
        except InvalidStatus as error:
            return error.response.status_code, ""
    if route.method == "TOOL":
        answer = rpc(client, "tools/call", name=path, arguments=body or {})
        return 403 if answer.is_success and answer.json()["result"]["isError"] else answer.status_code, answer.text
    files = {"file": ("notes.txt", "notes")} if route.method == "FILE" else None
    answer = client.request(route.key[0], path.replace("~", client.url), json=body, files=files, headers=headers)
    return answer.status_code, answer.text
