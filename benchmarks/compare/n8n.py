"""n8n. Each workflow is a published webhook that answers with its last node."""

import os
import secrets
import subprocess
import uuid
from pathlib import Path
from typing import Any

from benchmarks.compare.contender import PASSWORD, PEERS_HOME, Peer
from benchmarks.harness import Bench
from devtools import programs
from devtools.processes import Process, free_port

VERSION = "2.40.7"
APP = PEERS_HOME / "n8n/app"
SWITCHED_OFF = """SECURE_COOKIE DIAGNOSTICS_ENABLED PERSONALIZATION_ENABLED HIRING_BANNER_ENABLED TEMPLATES_ENABLED
    VERSION_NOTIFICATIONS_ENABLED VERSION_NOTIFICATIONS_WHATS_NEW_ENABLED DYNAMIC_BANNERS_ENABLED
    LICENSE_AUTO_RENEW_ENABLED COMMUNITY_PACKAGES_ENABLED VERIFIED_PACKAGES_ENABLED"""


def install() -> Path:
    """Takes minutes and a C++ compiler the first time. Returns the folder of the Node.js that it needs."""
    node = programs.install("node", "nodejs=24")
    if not (APP / "node_modules/sqlite3/build/Release/node_sqlite3.node").exists():
        APP.mkdir(parents=True, exist_ok=True)
        (APP / "package.json").write_text('{"private": true}')
        env = {**os.environ, "PATH": f"{node / 'bin'}:{os.environ['PATH']}"}
        # Install scripts stay off (some download binaries, one reports usage); only sqlite3 needs building.
        options = ["--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *options, f"n8n@{VERSION}"], cwd=APP, env=env, check=True)
        env |= {"CPATH": f"{node}/include", "npm_config_nodedir": str(node), "npm_config_build_from_source": "true"}
        subprocess.run(["npm", "rebuild", "sqlite3"], cwd=APP, env={**env, "JOBS": "max"}, check=True)
    return node / "bin"


class Graph:
    def __init__(self) -> None:
        self.nodes: list[dict[str, Any]] = []
        self.connections: dict[str, Any] = {}
        self.path = uuid.uuid4().hex
        self.start = self.add(
            "webhook", 2, [], httpMethod="POST", path=self.path, responseMode="lastNode", responseData="allEntries"
        )
        self.nodes[0]["webhookId"] = str(uuid.uuid4())

    def add(self, kind: str, version: float, sources: list[str], **parameters: Any) -> str:
        index = len(self.nodes)
        name = f"{kind} {index}"
        node = {"id": str(uuid.uuid4()), "name": name, "type": f"n8n-nodes-base.{kind}", "typeVersion": version}
        self.nodes.append({**node, "position": [220 * index, 0], "parameters": {"options": {}, **parameters}})
        for slot, source in enumerate(sources):
            wires = self.connections.setdefault(source, {"main": [[]]})["main"][0]
            wires.append({"node": name, "type": "main", "index": slot})
        return name

    def assign(self, source: str, name: str, kind: str, value: str, **parameters: Any) -> str:
        assignment = {"id": name, "name": name, "type": kind, "value": value}
        return self.add("set", 3.4, [source], assignments={"assignments": [assignment]}, **parameters)


class N8n(Peer):
    body = '{"v": "{token}"}'

    def __init__(self, bench: Bench, *, fast: bool = False, queue: bool = False) -> None:
        self.processes = []
        super().__init__(bench)
        self.node = install()
        self.env |= {f"N8N_{name}": "false" for name in SWITCHED_OFF.split()} | {
            "PATH": f"{self.node}:{os.defpath}",
            "N8N_USER_FOLDER": str(bench.directory),
            "N8N_ENCRYPTION_KEY": secrets.token_hex(16),
            "N8N_HOST": "127.0.0.1",
            "N8N_PORT": str(self.port),
            "N8N_LISTEN_ADDRESS": "127.0.0.1",
            "N8N_RUNNERS_BROKER_LISTEN_ADDRESS": "127.0.0.1",
            "N8N_WORKER_SERVER_ADDRESS": "127.0.0.1",
            "N8N_DISABLED_MODULES": "mcp-registry,community-packages,instance-ai",
            "N8N_RESTRICT_FILE_ACCESS_TO": str(bench.directory / "data"),
        }
        if fast:
            self.env["N8N_EXPRESSION_ENGINE"] = "legacy"
        if queue:
            self._use_queue()
        self._add("start", lambda: all(self.answers(self.port, to) for to in ("/healthz/readiness", "/rest/settings")))
        if queue:
            port = free_port()
            health = {"QUEUE_HEALTH_CHECK_ACTIVE": "true", "QUEUE_HEALTH_CHECK_PORT": str(port)}
            self._add("worker", lambda: self.answers(port, "/healthz/readiness"), **health)

    def _use_queue(self) -> None:
        services, name = self.bench.services, f"n8n_{secrets.token_hex(6)}"
        services.allocate(name)
        self.bench.callback(services.release, name)
        self.bench.callback(self.kill)
        postgres = {"HOST": "127.0.0.1", "PORT": services.ports["postgres"], "DATABASE": name, "USER": "xgen"}
        redis = {"HOST": "127.0.0.1", "PORT": services.ports["redis"]}
        self.env |= {"EXECUTIONS_MODE": "queue", "DB_TYPE": "postgresdb", "QUEUE_BULL_PREFIX": name}
        for prefix, settings in (("DB_POSTGRESDB", postgres), ("QUEUE_BULL_REDIS", redis)):
            self.env |= {f"{prefix}_{key}": str(value) for key, value in settings.items()}
            self.env[f"{prefix}_PASSWORD"] = services.password

    def _add(self, role: str, ready: Any, **env: str) -> None:
        env = {**self.env, **env, "N8N_RUNNERS_BROKER_PORT": str(free_port())}
        command = [self.node / "node", APP / "node_modules/n8n/bin/n8n", role]
        self.processes.append(Process(f"n8n-{role}", command, self.bench.directory, env=env, ready=ready))

    def sign_in(self) -> None:
        owner = {"email": "bench@example.com", "firstName": "Bench", "lastName": "Owner", "password": PASSWORD}
        self.call("/rest/owner/setup", owner)
        self.call("/rest/login", {"emailOrLdapLoginId": owner["email"], "password": PASSWORD})

    def publish(self, graph: Graph) -> str:
        body = {"nodes": graph.nodes, "connections": graph.connections, "settings": {"executionOrder": "v1"}}
        workflow = self.call("/rest/workflows", {"name": graph.path, **body})["data"]
        self.call(f"/rest/workflows/{workflow['id']}/activate", {"versionId": workflow["versionId"]})
        return f"{self.url}/webhook/{graph.path}"

    def chain(self, length: int) -> str:
        graph = Graph()
        last, field = graph.start, "body.v"
        for _ in range(length):
            last, field = graph.assign(last, "v", "string", f"={{{{ $json.{field} }}}}.x"), "v"
        return self.publish(graph)

    def calls(self, ms: int, suffixes: list[str]) -> str:
        graph, url = Graph(), f"={self.bench.sleeper}/sleep?ms={ms}&tag={{{{ $json.body.v }}}}"
        ends = [graph.add("httpRequest", 4.2, [graph.start], url=url + suffix) for suffix in suffixes]
        if len(ends) > 1:
            graph.add("merge", 3.2, ends, numberInputs=len(ends))
        return self.publish(graph)

    def table(self, csv: Path) -> str:
        graph = Graph()
        last = graph.add("readWriteFile", 1, [graph.start], fileSelector=str(csv))
        last = graph.add("extractFromFile", 1, [last])
        operator = {"type": "number", "operation": "gt"}
        conditions = {
            "combinator": "and",
            "options": {"caseSensitive": True, "leftValue": "", "typeValidation": "loose", "version": 2},
            "conditions": [{"id": "qty", "leftValue": "={{ $json.qty }}", "rightValue": 5, "operator": operator}],
        }
        last = graph.add("filter", 2.2, [last], looseTypeValidation=True, conditions=conditions)
        # CSV cells arrive as text and Summarize skips text, so without this step every sum is 0.
        last = graph.assign(last, "qty", "number", "={{ $json.qty }}", includeOtherFields=True)
        fields = {"values": [{"aggregation": "sum", "field": "qty"}]}
        graph.add("summarize", 1.1, [last], fieldsToSplitBy="region", fieldsToSummarize=fields)
        return self.publish(graph)

    def value(self, answer: Any) -> str:
        return answer[0]["v"]

    def tags(self, answer: Any) -> list[str]:
        return [item["tag"] for item in answer]

    def sums(self, answer: Any) -> dict[str, int]:
        return {item["region"]: item["sum_qty"] for item in answer}
