"""Langflow. Its workflows are built from the server's own component catalogue."""

import copy
import json
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any

from benchmarks.compare.contender import PASSWORD, PEERS_HOME, Peer
from benchmarks.harness import Bench
from devtools.processes import Process

VERSION = "1.13.0"
VENV = PEERS_HOME / "langflow/venv"
# This is `langflow run`, less the banner's version check, which has no setting.
LAUNCHER = "import langflow.__main__ as m; m.fetch_latest_version = lambda *a, **k: None; m.main()"
# Langflow's table operations have no group-by, so that one step is a custom component.
GROUP_BY = """
from lfx.custom.custom_component.component import Component
from lfx.io import DataFrameInput, Output
from lfx.schema.message import Message


class GroupBy(Component):
    display_name = "Group by region"
    inputs = [DataFrameInput(name="df", display_name="Table")]
    outputs = [Output(display_name="Sums", name="sums", method="sum_by_region")]

    def sum_by_region(self) -> Message:
        import pandas
        return Message(text=pandas.DataFrame(self.df).groupby("region")["qty"].sum().to_json())
"""
Json = dict[str, Any]


def install() -> None:
    if not (VENV / "bin/langflow").exists():
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
        # langflow-base is the real server and editor without the provider bundles.
        subprocess.run([VENV / "bin/pip", "install", "--quiet", "uv"], check=True)
        command = [VENV / "bin/uv", "pip", "install", "--python", VENV, f"langflow-base=={VERSION}"]
        subprocess.run(command, check=True)


class Graph:
    def __init__(self, catalogue: Json) -> None:
        self.catalogue = catalogue
        self.nodes: list[Json] = []
        self.edges: list[Json] = []

    def add(self, kind: str, spec: Json | None = None, **values: Any) -> Json:
        spec = copy.deepcopy(spec or self.catalogue[kind])
        for name, value in values.items():
            spec["template"][name].update(value=value, show=True)
        index = len(self.nodes)
        data = {"id": f"{kind}-n{index:04}", "type": kind, "node": spec}
        self.nodes.append({"id": data["id"], "type": "genericNode", "position": {"x": index, "y": 0}, "data": data})
        return data

    def link(self, source: Json, target: Json, field: str) -> Json:
        out, slot = source["node"]["outputs"][0], target["node"]["template"][field]
        start = {"dataType": source["type"], "id": source["id"], "name": out["name"], "output_types": out["types"]}
        end = {"fieldName": field, "id": target["id"], "inputTypes": slot.get("input_types"), "type": slot["type"]}
        handles = {"sourceHandle": start, "targetHandle": end}
        written = {key: json.dumps(value, separators=(",", ":")).replace('"', "œ") for key, value in handles.items()}
        ends = {"id": f"edge-{len(self.edges)}", "source": source["id"], "target": target["id"]}
        self.edges.append({**ends, **written, "data": handles})
        return target

    def prompt(self, template: str, **sources: Json) -> Json:
        node = self.add("Prompt Template", template=template)
        node["node"]["custom_fields"] = {"template": list(sources)}
        field = {"type": "str", "field_type": "str", "value": "", "show": True, "input_types": ["Message"]}
        field |= {"multiline": True, "required": False, "list": False, "advanced": False}
        for name, source in sources.items():
            node["node"]["template"][name] = {"name": name, "display_name": name, **field}
            self.link(source, node, name)
        return node

    def call(self, url_source: Json) -> Json:
        request = self.link(url_source, self.add("APIRequest", timeout=60), "url_input")
        return self.link(request, self.add("ParserComponent", pattern="{result[tag]}"), "input_data")


class Langflow(Peer):
    body = '{"input_value": "{token}", "input_type": "chat", "output_type": "chat", "session_id": "{token}"}'

    def __init__(self, bench: Bench) -> None:
        self.processes = []
        super().__init__(bench)
        install()
        settings = {
            **dict.fromkeys(["STORE", "MODELS_DEV_REFRESH", "MCP_COMPOSER_ENABLED", "AUTO_LOGIN"], "false"),
            **dict.fromkeys(["DO_NOT_TRACK", "SKIP_MCP_AUTO_INIT"], "true"),
            "CONFIG_DIR": str(bench.directory / "config"),
            "DATABASE_URL": f"sqlite:///{bench.directory}/langflow.db",
            "SUPERUSER": "bench",
            "SUPERUSER_PASSWORD": PASSWORD,
            "SSRF_ALLOWED_HOSTS": "127.0.0.1",
        }
        self.env |= {"HF_HUB_OFFLINE": "1", "ANONYMIZED_TELEMETRY": "false", "LITELLM_LOCAL_MODEL_COST_MAP": "true"}
        self.env |= {f"LANGFLOW_{name}": value for name, value in settings.items()}
        command = [VENV / "bin/python", "-c", LAUNCHER, "run", "--no-open-browser"]
        command += ["--host", "127.0.0.1", "--port", self.port]
        self.processes = [Process("langflow", command, bench.directory, env=self.env, ready=self._ready)]

    def _ready(self) -> bool:
        return self.answers(self.port, "/health_check")

    def sign_in(self) -> None:
        login = self.call("/api/v1/login", data={"username": "bench", "password": PASSWORD})
        self.http.headers["Authorization"] = f"Bearer {login['access_token']}"
        self.headers = {"x-api-key": self.call("/api/v1/api_key/", {"name": "bench"})["api_key"]}
        groups = self.call("/api/v1/all")
        groups.pop("component_display_names", None)
        self.catalogue = {name: spec for members in groups.values() for name, spec in members.items()}

    def publish(self, graph: Graph, last: Json) -> str:
        graph.link(last, graph.add("ChatOutput"), "input_value")
        data = {"nodes": graph.nodes, "edges": graph.edges, "viewport": {"x": 0, "y": 0, "zoom": 1}}
        return f"{self.url}/api/v1/run/{self.call('/api/v1/flows/', {'name': uuid.uuid4().hex, 'data': data})['id']}"

    def chain(self, length: int) -> str:
        graph = Graph(self.catalogue)
        last = graph.add("ChatInput")
        for _ in range(length):
            last = graph.prompt("{v}.x", v=last)
        return self.publish(graph, last)

    def calls(self, ms: int, suffixes: list[str]) -> str:
        """Each branch is a URL template, an API Request and a Parser; a template merges them."""
        graph = Graph(self.catalogue)
        start, url = graph.add("ChatInput"), f"{self.bench.sleeper}/sleep?ms={ms}&tag={{v}}"
        ends = {f"b{i}": graph.call(graph.prompt(url + suffix, v=start)) for i, suffix in enumerate(suffixes)}
        last = graph.prompt(",".join(f"{{{name}}}" for name in ends), **ends) if len(ends) > 1 else ends["b0"]
        return self.publish(graph, last)

    def table(self, csv: Path) -> str:
        stored = self.call("/api/v2/files", files={"file": (csv.name, csv.read_bytes())})["path"]
        graph, as_table = Graph(self.catalogue), {"types": ["Table"], "selected": "Table"}
        read = graph.add("File")
        read["node"]["template"]["path"].update(file_path=[stored], value=[csv.name])
        read["node"]["outputs"][0].update(name="dataframe", method="load_files_structured", **as_table)
        condition = {"column_name": "qty", "filter_operator": "greater than", "filter_value": "5"}
        keep = graph.add("Operations", None, input_type="Table", operation=[{"name": "Filter"}], df="", **condition)
        keep["node"]["template"]["text_input"].update(show=False, required=False)
        keep["node"]["outputs"][0].update(name="dataframe_output", method="as_dataframe", **as_table)
        group = graph.add("CustomComponent", self.call("/api/v1/custom_component", {"code": GROUP_BY})["data"])
        return self.publish(graph, graph.link(graph.link(read, keep, "df"), group, "df"))

    def value(self, answer: Any) -> str:
        return answer["outputs"][0]["outputs"][0]["results"]["message"]["text"]

    def tags(self, answer: Any) -> list[str]:
        return self.value(answer).split(",")

    def sums(self, answer: Any) -> dict[str, int]:
        return json.loads(self.value(answer))
