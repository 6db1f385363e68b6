from pathlib import Path
from typing import Any

from benchmarks.compare.contender import Contender
from benchmarks.harness import Bench, Flow


class Xgen(Contender):
    body = '{"inputs": {"v": "{token}"}}'

    def __init__(self, bench: Bench, profile: str) -> None:
        super().__init__(bench)
        self.installation = bench.install(start=False, profile=profile)
        self.processes = [self.installation.web]
        if profile == "cluster":
            self.processes.append(self.installation.worker)

    def start(self) -> None:
        self.installation.start("web", "worker")

    def sign_in(self) -> None:
        self.api = self.installation.client()
        self.headers = self.api.authorization

    def publish(self, flow: Flow, wait: int = 60) -> str:
        self.workflow = self.api.publish(flow)
        return f"{self.api.url}/api/v1/workflows/{self.workflow}/runs?wait={wait}"

    def chain(self, length: int, *, wait: int = 60, after_seconds: float = 0) -> str:
        flow, last = Flow(f"chain{length}", v="text"), "start.v"
        if after_seconds:
            flow.add("pause", "wait", seconds=after_seconds)
        for number in range(length):
            flow.add(f"t{number}", "template", text=f"{{{{ {last} }}}}.x")
            last = f"t{number}.text"
        return self.publish(flow.output(v=f"{{{{ {last} }}}}"), wait)

    def calls(self, ms: int, suffixes: list[str]) -> str:
        flow, names = Flow(f"calls{ms}", v="text"), [f"call{number}" for number in range(len(suffixes))]
        for name, suffix in zip(names, suffixes, strict=True):
            url = f"{self.bench.sleeper}/sleep?ms={ms}&tag={{{{ start.v }}}}{suffix}"
            flow.add(name, "http.request", after="start", method="GET", url=url)
        return self.publish(flow.output(after=names, tags=[f"{{{{ {name}.body.tag }}}}" for name in names]))

    def table(self, csv: Path) -> str:
        flow = Flow(csv.stem, v="text").add("sales", "table.read", file=self.api.upload(csv))
        flow.add("sums", "table.sql", query="select region, sum(qty) as qty from sales where qty > 5 group by region")
        return self.publish(flow.output(sums="{{ sums.table }}"))

    def value(self, answer: Any) -> str:
        return answer["outputs"]["v"]

    def tags(self, answer: Any) -> list[str]:
        return answer["outputs"]["tags"]

    def sums(self, answer: Any) -> dict[str, int]:
        return {row["region"]: row["qty"] for row in answer["outputs"]["sums"]["rows"]}
